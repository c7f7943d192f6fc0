package io.millrace.faults;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Counts a publisher's confirms, and times the gaps between them. */
final class ConfirmMeter {
    private final LongSupplier nanoClock;
    private long count;
    private long lastNanos;
    private long longestGapNanos;

    ConfirmMeter(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
        lastNanos = nanoClock.getAsLong();
    }

    synchronized void confirmed(int messages) {
        long nowNanos = nanoClock.getAsLong();
        count += messages;
        longestGapNanos = Math.max(longestGapNanos, nowNanos - lastNanos);
        lastNanos = nowNanos;
    }

    synchronized void restart() {
        count = 0;
        longestGapNanos = 0;
        lastNanos = nanoClock.getAsLong();
    }

    synchronized long count() {
        return count;
    }

    /** A pause that still lasts counts too. */
    synchronized Duration longestPause() {
        return Duration.ofNanos(Math.max(longestGapNanos, nanoClock.getAsLong() - lastNanos));
    }
}
