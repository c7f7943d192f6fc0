package io.millrace.node;

import static java.util.Objects.requireNonNull;

import io.millrace.store.Checkpoint;
import io.millrace.store.Store;
import io.millrace.store.activity.Recorder;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when a shard takes a checkpoint, and moves it on a slice at a time between batches. */
final class Checkpointer {
    private static final Logger LOG = LoggerFactory.getLogger(Checkpointer.class);

    private enum Phase {
        IDLE,
        CAPTURING,
        WRITING,
        INSTALLING
    }

    private final Store store;

    private final Budgets budgets;
    private final TimeSource time;
    private final Recorder recorder;
    private final Executor background;

    private @Nullable Checkpoint running;
    private volatile Phase phase = Phase.IDLE;
    private long lastIndex;
    private long unsavedJournalBytes;
    private long dueMillis;
    private boolean waitingForRoom;
    private long longestPauseNanos;

    /** @param background must wake the node after each task */
    Checkpointer(Store store, Budgets budgets, TimeSource time, Recorder recorder, Executor background) {
        this.recorder = recorder;
        this.store = store;

        this.budgets = budgets;
        this.time = time;
        this.background = background;

        this.lastIndex = store.checkpointIndex();
        this.dueMillis = Long.MAX_VALUE;
    }

    void noteBatch(long index, int bytes, long nowMillis) {
        lastIndex = index;
        unsavedJournalBytes += bytes;
        dueBy(nowMillis + budgets.checkpointMillis());
    }

    void dueBy(long millis) {
        dueMillis = Math.min(dueMillis, millis);
    }

    /** Asks for checkpoints in quick succession, as long as they have room to compact. */
    void hurry(long nowMillis) {
        if (store.hadRoomToCompact()) {
            dueBy(nowMillis + budgets.checkpointMillis() / 10);
        }
    }

    /** When the next checkpoint starts at the latest. While one runs, its end is the next event. */
    long dueMillis() {
        return running == null ? dueMillis : Long.MAX_VALUE;
    }

    long lastIndex() {
        return lastIndex;
    }

    boolean isRunning() {
        return running != null;
    }

    boolean isWaitingForRoom() {
        return waitingForRoom;
    }

    boolean isEverythingSaved() {
        return running == null && store.checkpointIndex() == lastIndex;
    }

    /** Whether new batches must wait for the running checkpoint, because they are coming faster than the disk takes them. */
    boolean isOverrun() {
        return running != null
                && (heldBytes() > 3 * budgets.unsavedBytes() || unsavedJournalBytes > budgets.journalBytes());
    }

    /** Whether it will soon be overrun. The room that is left is then for the clients that ask for little. */
    boolean isFallingBehind() {
        return running != null
                && (heldBytes() > 5 * budgets.unsavedBytes() / 2
                        || unsavedJournalBytes > 7 * budgets.journalBytes() / 8);
    }

    /** Whether a checkpoint should start before many more batches are applied. */
    boolean isBudgetSpent() {
        return store.unsavedBytes() >= budgets.unsavedBytes() || unsavedJournalBytes >= budgets.journalBytes();
    }

    /** Does one slice of work, and returns whether there was any. */
    boolean step(long nowMillis, long freeDiskBytes) {
        Phase current = phase;
        if (current == Phase.WRITING || (current == Phase.IDLE && !isWanted(nowMillis))) {
            return false;
        }
        long startNanos = time.monotonicNanos();
        if (current == Phase.IDLE) {
            begin(nowMillis, freeDiskBytes);
            if (running == null) {
                return false;
            }
        } else if (current == Phase.CAPTURING) {
            capture(requireNonNull(running));
        } else {
            install(requireNonNull(running), nowMillis);
        }
        longestPauseNanos = Math.max(longestPauseNanos, time.monotonicNanos() - startNanos);
        return true;
    }

    private long heldBytes() {
        return store.unsavedBytes() + store.savingBytes();
    }

    private boolean isWanted(long nowMillis) {
        return nowMillis >= dueMillis || isBudgetSpent();
    }

    private void begin(long nowMillis, long freeDiskBytes) {
        long spareBytes = freeDiskBytes - store.unsavedBytes() - budgets.store().segmentBytes() / 8;
        waitingForRoom = spareBytes < 0;
        if (waitingForRoom) {
            // It would fail. The journal still has everything, and consumers are making the checkpoint smaller.
            dueMillis = nowMillis + budgets.checkpointMillis() / 5;
            return;
        }
        recorder.flushUpTo(lastIndex);
        running = store.beginCheckpoint(lastIndex, spareBytes / 2);
        phase = Phase.CAPTURING;
        unsavedJournalBytes = 0;
        dueMillis = Long.MAX_VALUE;
        longestPauseNanos = 0;
    }

    private void capture(Checkpoint checkpoint) {
        if (checkpoint.capture(budgets.objectsPerSlice())) {
            phase = Phase.WRITING;
            background.execute(() -> {
                checkpoint.write();
                phase = Phase.INSTALLING;
            });
        }
    }

    private void install(Checkpoint checkpoint, long nowMillis) {
        if (checkpoint.install(budgets.objectsPerSlice())) {

            running = null;
            phase = Phase.IDLE;
            if (store.isMergeWaiting()) {
                dueBy(nowMillis + budgets.checkpointMillis() / 2);
            }
            LOG.debug(
                    "Checkpoint at batch {} paused the engine for at most {} us",
                    checkpoint.index(),
                    longestPauseNanos / 1000);
        }
    }
}
