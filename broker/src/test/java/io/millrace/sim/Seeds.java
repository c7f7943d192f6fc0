package io.millrace.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/** Runs the seeds that {@code sim.first} and {@code sim.seeds} name. */
final class Seeds {
    private Seeds() {}

    /** Returns how many it ran. */
    static long run(long usualCount, LongConsumer story) {
        long first = Long.getLong("sim.first", 1);
        long count = Long.getLong("sim.seeds", usualCount);
        PrintStream log = System.err;
        if (count > 1) {
            // The nodes would warn of each of thousands of faults.
            System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        }
        try {
            LongStream.range(first, first + count).forEach(seed -> run(story, seed));
        } finally {
            System.setErr(log);
        }
        return count;
    }

    private static void run(LongConsumer story, long seed) {
        try {
            story.accept(seed);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    "Seed " + seed + " failed; repeat it with -Dsim.first=" + seed + " -Dsim.seeds=1. " + e, e);
        }
    }
}
