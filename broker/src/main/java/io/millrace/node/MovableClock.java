package io.millrace.node;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** The machine's clocks, which a user's test can move ahead together. */
final class MovableClock implements TimeSource {
    /** Each step costs a batch, so timers that lie closer than this share of a move share one. */
    private static final int MAX_STEPS = 1_000;

    private volatile long aheadMillis;

    @Override
    public long wallMillis() {
        return SYSTEM.wallMillis() + aheadMillis;
    }

    @Override
    public long monotonicNanos() {
        return SYSTEM.monotonicNanos() + TimeUnit.MILLISECONDS.toNanos(aheadMillis);
    }

    /**
     * Moves from timer to timer, since one may set the next, as when a dead letter expires in turn.
     *
     * @param untilDue gives the node a turn, and says how long it is until its first timer
     */
    synchronized void advance(long millis, LongSupplier untilDue) {
        long left = millis;
        for (long next = untilDue.getAsLong(); left > 0 || next <= 0; next = untilDue.getAsLong()) {
            long step = next <= 0 ? 0 : Math.min(left, Math.max(next, millis / MAX_STEPS));
            aheadMillis += step;
            left -= step;
        }
    }
}
