package io.millrace.sim;

import io.millrace.node.TimeSource;

/** Clocks that move only when they are told to. */
public final class FakeTime implements TimeSource {
    private long elapsedMillis;
    private long wallMillis = 1_800_000_000_000L;

    public void advance(long millis) {
        elapsedMillis += millis;
        wallMillis += millis;
    }

    public void stepWallClock(long millis) {
        wallMillis += millis;
    }

    long elapsedMillis() {
        return elapsedMillis;
    }

    @Override
    public long wallMillis() {
        return wallMillis;
    }

    @Override
    public long monotonicNanos() {
        // Its origin means nothing, so it starts just short of wrapping around.
        return Long.MAX_VALUE - 1_000_000_000 + elapsedMillis * 1_000_000;
    }
}
