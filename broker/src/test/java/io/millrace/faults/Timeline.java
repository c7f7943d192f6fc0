package io.millrace.faults;

import java.util.Locale;

/** Prints events with the time of day, to match the nodes' logs, and with the time into the run. */
final class Timeline {
    private final long startNanos = System.nanoTime();

    void say(String event) {
        System.out.printf(
                Locale.ROOT,
                "%1$tT.%1$tL %2$7.1f s  %3$s%n",
                System.currentTimeMillis(),
                Poll.since(startNanos).toMillis() / 1000.0,
                event);
    }
}
