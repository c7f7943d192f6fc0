package io.millrace.node;

/**
 * How many of one client's commands a batch may hold. What a command costs is known only once it is applied: a publish may go to
 * one queue or to a thousand. So the share starts small, doubles while batches are quick, and is cut when one is slow.
 */
final class Pace {
    private static final int LEAST = 8;
    private static final int FIRST = 128;
    private static final int MOST = 8192;
    private static final long SLOW_NANOS = 25_000_000;
    private static final long WANTED_NANOS = 10_000_000;

    /** A share that has not been needed for this long says nothing of what the client will send next. */
    private static final long STALE_NANOS = 250_000_000;

    private int share = FIRST;
    private int taken;
    private long neededNanos;

    /** Takes as many of these commands into the next batch as there is room for, and returns their number. */
    int take(int commands, long nowNanos) {
        if (share > FIRST && taken == 0 && nowNanos - neededNanos > STALE_NANOS) {
            share = FIRST;
        }
        int granted = Math.min(commands, share - taken);
        taken += granted;
        if (taken > FIRST) {
            neededNanos = nowNanos;
        }
        return granted;
    }

    /** The batch took the engine this long. Only the first call for each batch counts. */
    void onBatchEnd(long nanos, long nowNanos) {
        if (taken > 0 && nanos > SLOW_NANOS) {
            share = (int) Math.max(LEAST, taken * WANTED_NANOS / nanos);
        } else if (taken == share && nanos < WANTED_NANOS) {
            share = Math.min(MOST, 2 * share);
            neededNanos = nowNanos;
        }
        taken = 0;
    }
}
