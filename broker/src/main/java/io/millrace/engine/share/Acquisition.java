package io.millrace.engine.share;

import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.share.Acquire;
import io.millrace.engine.command.share.Range;
import io.millrace.engine.command.share.SharePolicy;
import io.millrace.engine.queue.RangeLedger.Lease;
import io.millrace.engine.queue.RangeLedger.Run;
import java.util.ArrayList;
import java.util.List;

/** What one request has locked so far, and how much more it takes. */
final class Acquisition {
    private final SharePolicy policy;
    private final Lease lease;
    private final boolean wholeBatches;
    private final List<Acquire.Grant> grants = new ArrayList<>();
    private long recordsLeft;
    private long bytesLeft;

    Acquisition(Acquire request, SharePolicy policy, Lease lease) {
        this.policy = policy;
        this.lease = lease;
        this.wholeBatches = request.wholeBatches();
        this.recordsLeft = request.maxRecords();
        this.bytesLeft = Math.max(0, request.maxBytes());
    }

    SharePolicy policy() {
        return policy;
    }

    Lease lease() {
        return lease;
    }

    Acquire.Result result() {
        return new Acquire.Result(grants);
    }

    /** Takes some of what is free of one batch, from the front. Once it has left anything, it takes no more. */
    List<Run> pick(PartitionId partition, List<Run> free, int batchBytes) {
        List<Run> picked = new ArrayList<>(1);
        if (free.isEmpty() || recordsLeft <= 0) {
            return picked;
        }
        if (batchBytes > bytesLeft && !grants.isEmpty()) {
            recordsLeft = 0;
            return picked;
        }
        bytesLeft -= batchBytes;
        for (Run run : free) {
            if (isLastChance(run)) {
                if (grants.isEmpty()) {
                    picked.add(grant(partition, run, 1));
                }
                recordsLeft = 0;
                break;
            }
            if (wholeBatches || recordsLeft > 0) {
                picked.add(grant(partition, run, wholeBatches ? run.size() : Math.min(run.size(), recordsLeft)));
            }
        }
        return picked;
    }

    /** A record goes out alone for the last time, so that one which crashes its consumers takes no other along. */
    private boolean isLastChance(Run run) {
        return policy.maxDeliveries() > 2 && run.returns() >= policy.maxDeliveries() - 1;
    }

    private Run grant(PartitionId partition, Run run, long count) {
        Run part = run.within(run.from(), run.from() + count);
        int deliveries = Math.min(run.returns(), Short.MAX_VALUE - 1) + 1;
        long from = part.from();
        Acquire.Grant last = grants.isEmpty() ? null : grants.get(grants.size() - 1);
        if (last != null
                && last.partition().equals(partition)
                && last.offsets().to() == from
                && last.deliveries() == deliveries) {
            from = grants.remove(grants.size() - 1).offsets().from();
        }
        grants.add(new Acquire.Grant(partition, new Range(from, part.to()), deliveries));
        recordsLeft -= count;
        return part;
    }
}
