package io.millrace.sim;

import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final int SHORT_RUN_SEEDS = 600;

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
