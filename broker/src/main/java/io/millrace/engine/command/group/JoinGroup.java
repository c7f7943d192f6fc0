package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import java.util.List;
import java.util.Objects;

/**
 * Joins a classic group. The answer waits until the next generation forms.
 *
 * @param member its id is empty if it has none yet
 * @param newId the id that it then gets
 * @param confirmsId a newcomer first gets only its id, and joins with that, so that its retries leave no ghosts
 * @param maySkipAssignment it can be told that it leads although the work is already divided
 */
public record JoinGroup(
        String group,
        MemberRef member,
        String newId,
        ClientInfo client,
        Offer offer,
        boolean confirmsId,
        boolean maySkipAssignment)
        implements GroupRequest<JoinGroup.Result> {
    public record Peer(MemberRef member, byte[] metadata) {}

    /** The generation that it is in. Only the leader is told of its peers. */
    public record Result(
            String memberId,
            int generation,
            String protocolType,
            String protocol,
            String leader,
            boolean skipsAssignment,
            List<Peer> peers)
            implements Reply {
        public static Result onlyId(String memberId) {
            return new Result(memberId, -1, "", "", "", false, List.of());
        }

        public boolean isOnlyId() {
            return generation < 0;
        }

        @Override
        public long fingerprint() {
            return Objects.hash(memberId, generation, protocol, leader, peers.size());
        }
    }

    @Override
    public Kind kind() {
        return Kind.JOIN_GROUP;
    }

    @Override
    public void write(Encoder out) {
        member.write(out.text(group));
        client.write(out.text(newId));
        offer.write(out);
        out.flag(confirmsId).flag(maySkipAssignment);
    }

    public static JoinGroup read(Decoder in) {
        return new JoinGroup(
                in.text(), MemberRef.read(in), in.text(), ClientInfo.read(in), Offer.read(in), in.flag(), in.flag());
    }
}
