package io.millrace.engine.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.group.ClientInfo;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.Offer;
import io.millrace.engine.command.group.Offset;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.Subscribe;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.command.group.SyncGroup;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Short ways to write requests about {@link Bench#GROUP}. */
final class Requests {
    static final int REBALANCE_MILLIS = 20_000;
    static final ClientInfo CLIENT = new ClientInfo("test", "/127.0.0.1");

    private Requests() {}

    static GroupRules rules(int initialDelayMillis, GroupRules.Limits limits) {
        GroupRules standard = GroupRules.STANDARD;
        return new GroupRules(
                initialDelayMillis,
                standard.minSessionMillis(),
                standard.maxSessionMillis(),
                standard.retentionMillis(),
                standard.maxMetadataBytes(),
                limits,
                standard.tunables());
    }

    static GroupRules withoutDelay() {
        return rules(0, GroupRules.STANDARD.limits());
    }

    static MemberRef member(String id) {
        return new MemberRef(id, "");
    }

    /** It reads the stream "read". */
    static Offer offer(String... protocols) {
        return new Offer(
                10_000,
                REBALANCE_MILLIS,
                "consumer",
                Arrays.stream(protocols)
                        .map(name -> new Offer.Protocol(name, name.getBytes(UTF_8)))
                        .toList(),
                List.of("read"));
    }

    static JoinGroup newcomer(String id, String instance, String... protocols) {
        return new JoinGroup(Bench.GROUP, new MemberRef("", instance), id, CLIENT, offer(protocols), false, true);
    }

    static JoinGroup rejoin(String id, String... protocols) {
        return new JoinGroup(Bench.GROUP, member(id), "unused", CLIENT, offer(protocols), true, true);
    }

    /** Each assignee is given its own id as its assignment. */
    static SyncGroup sync(String id, int generation, String... assignees) {
        return new SyncGroup(
                Bench.GROUP,
                member(id),
                generation,
                "",
                "",
                Arrays.stream(assignees)
                        .map(each -> new SyncGroup.Part(each, each.getBytes(UTF_8)))
                        .toList());
    }

    static LeaveGroup leave(String id) {
        return new LeaveGroup(Bench.GROUP, List.of(member(id)), false);
    }

    static Reconcile beat(MemberRef member, int epoch, List<PartitionId> owned) {
        return new Reconcile(Bench.GROUP, GroupType.CONSUMER, member, epoch, owned, true);
    }

    static Subscribe subscribe(MemberRef member) {
        return new Subscribe(
                beat(member, 0, List.of()),
                CLIENT,
                new Subscription.Change(List.of("read"), null, null, null, REBALANCE_MILLIS));
    }

    static CommitOffsets commit(
            String id, int epoch, String stream, int partitions, long position, CommitOffsets.Transaction transaction) {
        return new CommitOffsets(
                Bench.GROUP,
                member(id),
                epoch,
                -1,
                IntStream.range(0, partitions)
                        .mapToObj(index -> new CommitOffsets.Item(
                                new PartitionRef(StreamRef.named(stream), index), new Offset(position, -1, "")))
                        .toList(),
                transaction);
    }
}
