package io.millrace.sim;

import io.millrace.engine.command.group.ClientInfo;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.Subscribe;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.command.share.Acknowledge;
import io.millrace.engine.command.share.Acquire;
import io.millrace.engine.command.share.Range;
import io.millrace.engine.command.share.SetStarts;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Takes a share group as far as holding locks, which requests that are wholly random hardly ever do. */
final class NonsenseShares {
    private final Dice dice;
    private final RecordBatches batches;

    NonsenseShares(Dice dice) {
        this.dice = dice;
        this.batches = new RecordBatches(dice);
    }

    void act(Line line) {
        String group = dice.among(NonsenseRequests.NAMES);
        String member = dice.among(NonsenseRequests.NAMES);
        String stream = dice.among(NonsenseRequests.NAMES);
        PartitionRef first = new PartitionRef(StreamRef.named(stream), 0);
        Reconcile claim = new Reconcile(group, GroupType.SHARE, new MemberRef(member, ""), 0, List.of(), true);
        line.call(new CreateStream(stream, 1, new TreeMap<>(), false));
        line.call(batches.create(first, null, 0));
        line.call(new Subscribe(
                claim, new ClientInfo("", ""), new Subscription.Change(List.of(stream), null, null, null, -1)));
        line.call(new SetStarts(
                group, false, List.of(new SetStarts.Start(first, dice.pick(0L, 0L, 3L, Long.MAX_VALUE)))));

        CompletableFuture<List<PartitionId>> partitions = line.caller()
                .query(host -> host.shares().all(group).stream()
                        .map(share -> new PartitionId(
                                share.partition().stream().id(),
                                share.partition().index()))
                        .toList());
        line.await(
                group,
                partitions,
                () -> false,
                found -> line.call(acquire(group, member, found), reply -> {
                    if (reply instanceof Acquire.Result result && !dice.oneIn(4)) {
                        line.call(new Acknowledge(
                                group,
                                member,
                                result.grants().stream().map(this::acknowledge).toList(),
                                dice.oneIn(5)));
                    }
                }));
    }

    private Acquire acquire(String group, String member, List<PartitionId> partitions) {
        List<Acquire.Menu> menus = partitions.stream()
                .map(partition -> new Acquire.Menu(
                        partition,
                        List.of(
                                new Acquire.Item(new Range(0, dice.below(4)), dice.pick(Acquire.Item.NOTHING, 1, 1)),
                                new Acquire.Item(new Range(dice.pick(-1, 0, 2), Long.MAX_VALUE), 1))))
                .toList();
        return new Acquire(group, member, dice.pick(1, 5, Integer.MAX_VALUE), dice.pick(0, 100), dice.flip(), menus);
    }

    private Acknowledge.Part acknowledge(Acquire.Grant grant) {
        Range range = new Range(
                grant.offsets().from() + dice.pick(0, 0, 1), grant.offsets().to() + dice.pick(0, 0, -1, 1));
        return new Acknowledge.Part(
                grant.partition(), List.of(new Acknowledge.Item(range, dice.pick(Acknowledge.Action.values()))));
    }
}
