package io.millrace.sim;

import java.util.LinkedHashSet;
import java.util.Set;

/** One transaction, whose end reaches all its partitions in one step. */
final class ModelTransaction {
    private final long deadlineMillis;
    private final Set<ModelPartition> partitions = new LinkedHashSet<>();
    private boolean open = true;
    private boolean committed;

    ModelTransaction(long deadlineMillis) {
        this.deadlineMillis = deadlineMillis;
    }

    boolean isOverdue(long nowMillis) {
        return nowMillis >= deadlineMillis;
    }

    boolean isOpen() {
        return open;
    }

    boolean isCommitted() {
        return committed;
    }

    boolean has(ModelPartition partition) {
        return partitions.contains(partition);
    }

    void enlist(ModelPartition partition) {
        partitions.add(partition);
    }

    void end(boolean commit, StreamModel.Moment now) {
        open = false;
        committed = commit;
        partitions.forEach(partition -> partition.addMarker(this, now));
    }
}
