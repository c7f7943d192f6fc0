package io.millrace.engine.share;

import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.share.SharePolicy;
import io.millrace.engine.group.Group;
import io.millrace.engine.group.Holdings;
import io.millrace.engine.queue.RangeLedger.Lease;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One group's ledgers. Each is saved by itself, and this is made again from them. */
final class ShareGroup implements Holdings {
    /** What a ledger counts for in its group's memory. */
    static final int LEDGER_BYTES = 512;

    private final Shares owner;
    private final Group group;
    private final NavigableMap<PartitionId, SharePartition> ledgers = new TreeMap<>();

    ShareGroup(Shares owner, Group group) {
        this.owner = owner;
        this.group = group;
    }

    @Override
    public boolean isEmpty() {
        return ledgers.isEmpty();
    }

    @Override
    public void onDeparture(Set<String> memberIds) {
        endLeases(lease -> memberIds.contains(lease.holder()), Outcome.RETURN);
    }

    @Override
    public void onStreamDeleted(long stream) {
        forget(stream);
    }

    @Override
    public void delete() {
        List.copyOf(ledgers.keySet()).forEach(this::remove);
    }

    String name() {
        return group.name();
    }

    long hostId() {
        return owner.hostId();
    }

    SharePolicy policy() {
        return owner.policy(name());
    }

    Collection<SharePartition> all() {
        return ledgers.values();
    }

    @Nullable
    SharePartition find(PartitionId partition) {
        return ledgers.get(partition);
    }

    void add(SharePartition ledger) {
        ledgers.put(ledger.partitionId(), ledger);
        group.addBytes(LEDGER_BYTES);
    }

    void remove(PartitionId partition) {
        SharePartition ledger = ledgers.remove(partition);
        if (ledger != null) {
            ledger.delete();
            group.addBytes(-LEDGER_BYTES);
            group.reviewLater();
        }
    }

    /** Returns whether it had anything of that stream. */
    boolean forget(long stream) {
        List<PartitionId> partitions =
                List.copyOf(ledgers.subMap(new PartitionId(stream, 0), new PartitionId(stream + 1, 0))
                        .keySet());
        partitions.forEach(this::remove);
        return !partitions.isEmpty();
    }

    void endLeases(Predicate<Lease> which, Outcome outcome) {
        ledgers.values().forEach(ledger -> ledger.endLeases(which, outcome));
    }
}
