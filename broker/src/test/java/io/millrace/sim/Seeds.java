package io.millrace.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** Runs the seeds that {@code sim.first} and {@code sim.seeds} name. */
final class Seeds {
    /** A long run goes on after a failure, and prints each as it comes. */
    private static final int MAX_FAILURES = 20;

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
        List<AssertionError> failures = new ArrayList<>();
        try {
            for (long seed = first; seed < first + count && failures.size() < MAX_FAILURES; seed++) {
                run(story, seed, failures);
            }
        } finally {
            System.setErr(log);
        }
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        return count;
    }

    private static void run(LongConsumer story, long seed, List<AssertionError> failures) {
        try {
            story.accept(seed);
        } catch (RuntimeException | AssertionError e) {
            String text = "Seed " + seed + " failed; repeat it with -Dsim.first=" + seed + " -Dsim.seeds=1. " + e;
            System.out.println(text);
            failures.add(new AssertionError(text, e));
        }
    }
}
