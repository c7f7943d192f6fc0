package io.millrace.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final int SHORT_RUN_SEEDS = 400;

    private final PrintStream log = System.err;

    /** The nodes would warn of each of thousands of faults. */
    @BeforeEach
    void muteTheLog() {
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    }

    @AfterEach
    void restoreTheLog() {
        System.setErr(log);
    }

    @Test
    void thePromisesHoldForEverySeed() {
        long first = Long.getLong("sim.first", 1);
        long end = first + Long.getLong("sim.seeds", SHORT_RUN_SEEDS);
        for (long seed = first; seed < end; seed++) {
            try {
                new Simulation(seed).run();
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(
                        "Seed " + seed + " failed; repeat it with -Dsim.first=" + seed + " -Dsim.seeds=1. " + e, e);
            }
        }
    }
}
