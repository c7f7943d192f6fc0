package io.millrace.sim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClusterSimulationTest {
    private static final int SHORT_RUN_SEEDS = 60;

    @Test
    void thePromisesHoldForEverySeed() {
        Sightings sightings = new Sightings();

        long seeds = Seeds.run(SHORT_RUN_SEEDS, seed -> new ClusterSimulation(seed, sightings).run());

        System.out.println("In " + seeds + " seeds: " + sightings);
        if (seeds >= SHORT_RUN_SEEDS) {
            assertThat(sightings.missing(true, seeds)).as("what never happened").isEmpty();
        }
    }
}
