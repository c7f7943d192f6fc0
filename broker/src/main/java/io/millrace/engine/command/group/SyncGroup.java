package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import java.util.Arrays;
import java.util.List;

/**
 * Asks for a classic member's part of the work. The answer waits for the leader's request, which brings all the parts.
 *
 * @param protocolType what the member believes it to be, or empty; the protocol likewise
 */
public record SyncGroup(
        String group, MemberRef member, int generation, String protocolType, String protocol, List<Part> parts)
        implements GroupRequest<SyncGroup.Result> {
    public record Part(String memberId, byte[] assignment) {}

    public record Result(String protocolType, String protocol, byte[] assignment) implements Reply {
        @Override
        public long fingerprint() {
            return Arrays.hashCode(assignment);
        }
    }

    @Override
    public Kind kind() {
        return Kind.SYNC_GROUP;
    }

    @Override
    public void write(Encoder out) {
        member.write(out.text(group));
        out.signed(generation).text(protocolType).text(protocol);
        out.list(parts, (part, to) -> to.text(part.memberId()).bytes(part.assignment()));
    }

    public static SyncGroup read(Decoder in) {
        return new SyncGroup(
                in.text(),
                MemberRef.read(in),
                (int) in.signed(),
                in.text(),
                in.text(),
                in.list(each -> new Part(each.text(), each.bytes())));
    }
}
