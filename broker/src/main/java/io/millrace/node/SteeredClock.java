package io.millrace.node;

/**
 * The time that batches are stamped with. It follows the monotonic clock, and runs up to a tenth faster or slower to
 * meet the wall clock. So a step of the wall clock neither expires everything nor freezes the timers.
 */
final class SteeredClock {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private final TimeSource source;
    private long lastMonotonicNanos;
    private long nowNanos;

    /** Starts at the wall clock, so that downtime counts. */
    SteeredClock(TimeSource source) {
        this.source = source;
        this.lastMonotonicNanos = source.monotonicNanos();
        this.nowNanos = source.wallMillis() * NANOS_PER_MILLI;
    }

    /** @param notBeforeMillis the last stamp, by whichever node; the clock goes on from there if it is behind */
    long nowMillis(long notBeforeMillis) {
        long monotonicNanos = source.monotonicNanos();
        long elapsed = monotonicNanos - lastMonotonicNanos;
        lastMonotonicNanos = monotonicNanos;
        long behind = (source.wallMillis() - (nowNanos + elapsed) / NANOS_PER_MILLI) * NANOS_PER_MILLI;
        nowNanos += elapsed + Math.max(-elapsed / 10, Math.min(behind, elapsed / 10));
        nowNanos = Math.max(nowNanos, notBeforeMillis * NANOS_PER_MILLI);
        return nowNanos / NANOS_PER_MILLI;
    }
}
