package io.millrace.sim;

import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final int SHORT_RUN_SEEDS = 400;

    @Test
    void thePromisesHoldForEverySeed() {
        Seeds.run(SHORT_RUN_SEEDS, seed -> new Simulation(seed).run());
    }
}
