package io.millrace.node;

import io.millrace.store.disk.Disk;
import org.jspecify.annotations.Nullable;

/** Looks at the free disk from time to time, and blocks publishers while it is short here or on another member. */
final class DiskWatch {
    private static final long CHECK_MILLIS = 200;
    private static final int PLENTY_PERCENT = 1_000;

    private final Disk disk;
    private final Budgets budgets;
    private final Flow flow;
    private long freeBytes;
    private long usableBytes;
    private long checkMillis;
    private long bytesSinceCheck;

    DiskWatch(Disk disk, Budgets budgets, Flow flow) {
        this.disk = disk;
        this.budgets = budgets;
        this.flow = flow;
    }

    void noteWritten(long bytes) {
        bytesSinceCheck += bytes;
    }

    void step(@Nullable Replica replica, Roster roster, long nowMillis) {
        if (nowMillis < checkMillis && bytesSinceCheck < budgets.batchBytes() / 2) {
            return;
        }
        checkMillis = nowMillis + CHECK_MILLIS;
        bytesSinceCheck = 0;
        if (replica != null) {
            replica.deleteUnneededFiles();
        }
        long reserve = budgets.diskReserveBytes();
        freeBytes = disk.freeBytes();
        // Without room for a checkpoint, further messages would pile up in memory.
        usableBytes = replica != null && replica.checkpointer().isWaitingForRoom()
                ? Math.min(freeBytes, reserve / 2 - 1)
                : freeBytes;
        int othersPercent = roster.lowestDiskPercent();
        flow.setFreeDiskBytes(othersPercent < 100 ? Math.min(usableBytes, reserve / 100 * othersPercent) : usableBytes);
        if (replica != null && isLow() && !replica.checkpointer().isEverythingSaved()) {
            // Only a checkpoint frees what consumers have taken.
            replica.checkpointer().dueBy(nowMillis + budgets.checkpointMillis() / 5);
        }
    }

    /** When it must look again even if nothing is written. */
    long dueMillis(@Nullable Replica replica) {
        return flow.isDiskLow() || (replica != null && replica.hasFilesToDelete()) ? checkMillis : Long.MAX_VALUE;
    }

    long freeBytes() {
        return freeBytes;
    }

    Resources resources() {
        return new Resources(freeBytes, budgets.diskReserveBytes(), flow.isDiskLow(), flow.isMemoryLow());
    }

    /** This node's free disk against its reserve. */
    int percent() {
        return (int) Math.min(PLENTY_PERCENT, 100.0 * usableBytes / budgets.diskReserveBytes());
    }

    boolean isLow() {
        return usableBytes < budgets.diskReserveBytes();
    }

    boolean isCritical() {
        return usableBytes < budgets.diskReserveBytes() / 4;
    }
}
