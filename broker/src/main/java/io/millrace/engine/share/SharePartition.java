package io.millrace.engine.share;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.share.Acknowledge;
import io.millrace.engine.command.share.Acquire;
import io.millrace.engine.command.share.Range;
import io.millrace.engine.command.share.SharePolicy;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.queue.RangeLedger;
import io.millrace.engine.queue.RangeLedger.Lease;
import io.millrace.engine.queue.RangeLedger.Run;
import io.millrace.engine.stream.Partition;
import io.millrace.engine.view.SharesView;
import io.millrace.engine.view.Watch;
import io.millrace.store.Saved;
import io.millrace.store.activity.Happening;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One group's ledger over one partition. What retention has taken counts as settled. */
final class SharePartition extends Task implements SharesView.Share {
    private final ShareGroup group;
    private final Partition partition;
    private final RangeLedger ledger;
    private final Set<Watch> watches = new LinkedHashSet<>(2);

    SharePartition(Context context, ShareGroup group, Partition partition, long start) {
        super(context);
        this.group = group;
        this.partition = partition;
        this.ledger = new RangeLedger(start);
    }

    SharePartition(Context context, Saved saved, Restored restored, LongFunction<Shares> sharesOfHost) {
        super(context, saved);
        Decoder in = saved.state();
        this.group = sharesOfHost.apply(in.number()).open(in.text());
        this.partition = restored.get(Partition.class, in.number());
        this.ledger = RangeLedger.read(in);
    }

    @Override
    public Partition partition() {
        return partition;
    }

    @Override
    public long start() {
        return ledger.firstFrom(partition.start());
    }

    @Override
    public long lag() {
        return ledger.backlog(partition.start(), partition.end());
    }

    @Override
    public List<Range> free(SharePolicy policy) {
        return ledger.waiting(partition.start(), end(policy), room(policy)).stream()
                .map(run -> new Range(run.from(), run.to()))
                .toList();
    }

    @Override
    public void watch(Watch watch, SharePolicy policy) {
        watch.join(watches);
        if (room(policy) > 0) {
            partition.watch(watch);
        }
    }

    ShareGroup group() {
        return group;
    }

    PartitionId partitionId() {
        return new PartitionId(partition.stream().id(), partition.index());
    }

    List<Run> leased(Predicate<Lease> which) {
        return ledger.leased(which);
    }

    /** Locks what is free of these batches, as far as the member wants more. */
    void acquire(List<Acquire.Item> batches, Acquisition acquisition) {
        SharePolicy policy = acquisition.policy();
        followRetention();
        for (Acquire.Item batch : batches) {
            long from = Math.max(batch.offsets().from(), partition.start());
            long to = Math.min(batch.offsets().to(), end(policy));
            if (ledger.isAhead(from)) {
                break;
            }
            if (batch.bytes() == Acquire.Item.NOTHING) {
                ledger.drop(from, Math.max(from, to));
                continue;
            }
            for (Run run : acquisition.pick(partitionId(), ledger.waiting(from, to, room(policy)), batch.bytes())) {
                ledger.lend(run, acquisition.lease());
                report(Happening.DELIVERED, run.from(), run.to());
                runBy(acquisition.lease().dueMillis());
            }
        }
        context().spendWork(batches.size() / 8);
    }

    /** Returns why it changed nothing, or null if it took them all. */
    Refusal.@Nullable Reason acknowledge(List<Acknowledge.Item> items, Lease renewed, SharePolicy policy) {
        // An acknowledgement that is repeated, or that retention has overtaken, does no harm.
        long start = start();
        long previous = 0;
        for (Acknowledge.Item item : items) {
            Range offsets = item.offsets();
            if (offsets.from() < previous || offsets.to() <= offsets.from()) {
                return Refusal.Reason.PRECONDITION_FAILED;
            }
            if (!ledger.isHeldBy(renewed.holder(), Math.max(start, offsets.from()), offsets.to())
                    || (item.action() == Acknowledge.Action.RENEW && !policy.renews())) {
                return Refusal.Reason.NOT_LOCKED;
            }
            previous = offsets.to();
        }
        boolean mayFree = room(policy) == 0;
        followRetention();
        for (Acknowledge.Item item : items) {
            long from = item.offsets().from();
            long to = item.offsets().to();
            switch (item.action()) {
                case ACCEPT -> settle(from, to, Outcome.ACCEPT, policy);
                case RELEASE -> settle(from, to, Outcome.RETURN, policy);
                case REJECT -> settle(from, to, Outcome.REJECT, policy);
                case RENEW -> {
                    ledger.renew(from, to, renewed);
                    runBy(renewed.dueMillis());
                }
            }
            mayFree |= item.action() == Acknowledge.Action.RELEASE;
        }
        if (mayFree) {
            Watch.tell(watches, Long.MAX_VALUE);
        }
        return null;
    }

    void endLeases(Predicate<Lease> which, Outcome outcome) {
        List<Run> ended = ledger.leased(which);
        if (!ended.isEmpty()) {
            touch();
            SharePolicy policy = group.policy();
            ended.forEach(run -> settle(run.from(), run.to(), outcome, policy));
            Watch.tell(watches, Long.MAX_VALUE);
        }
    }

    void delete() {
        endTask();
        Watch.tell(watches, Long.MAX_VALUE);
    }

    @Override
    protected void run() {
        context().spendWork(ledger.runs().size() / 8);
        endLeases(lease -> lease.dueMillis() <= context().nowMillis(), Outcome.RETURN);
        runAt(ledger.earliestDueMillis());
    }

    @Override
    protected int kind() {
        return Stored.SHARE_PARTITION;
    }

    @Override
    protected void writeFields(Encoder out) {
        ledger.write(out.number(group.hostId()).text(group.name()).number(partition.id()));
    }

    private void settle(long from, long to, Outcome outcome, SharePolicy policy) {
        context().spendWork(1);
        report(
                switch (outcome) {
                    case ACCEPT -> Happening.ACKNOWLEDGED;
                    case REJECT -> Happening.REJECTED;
                    default -> Happening.RETURNED;
                },
                from,
                to);
        ledger.settle(from, to, outcome, policy.maxDeliveries() - 1L);
    }

    private void followRetention() {
        touch();
        ledger.drop(0, partition.start());
    }

    private long end(SharePolicy policy) {
        return policy.committedOnly() ? partition.stableEnd() : partition.end();
    }

    private long room(SharePolicy policy) {
        return ledger.room(partition.start(), policy.maxLocks());
    }

    private void report(Happening what, long from, long to) {
        context().witness().saw(what, partition.spot(from), to - from, "share group '" + group.name() + "'", "");
    }
}
