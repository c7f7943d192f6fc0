package io.millrace.faults;

import java.time.Duration;
import java.util.SplittableRandom;

/** Random faults of every kind, each healed before the next. The seed fixes the choices, but not the timing. */
record MixedScenario(Duration length, long seed) implements Scenario {
    /** The backlog grows through the first faults of each cycle, and is consumed through the rest. */
    private static final int FAULTS_PER_CYCLE = 10;

    private static final int FAULTS_WITH_BACKLOG = 7;

    @Override
    public Launch launch() {
        return Launch.light();
    }

    @Override
    public Cluster.Links links() {
        return Cluster.Links.PROXIED;
    }

    @Override
    public void play(Stage stage) {
        SplittableRandom random = new SplittableRandom(seed);
        Nemesis nemesis = new Nemesis(stage, random.split());
        stage.workload().run(Load.MODEST, Route.values());
        long startNanos = System.nanoTime();
        for (int fault = 0; Poll.since(startNanos).compareTo(length) < 0 && stage.isUnbroken(); fault++) {
            if (fault % FAULTS_PER_CYCLE < FAULTS_WITH_BACKLOG) {
                stage.workload().stopConsuming(Route.BACKLOG);
            } else {
                stage.workload().consume(Route.BACKLOG, Load.MODEST);
            }
            Poll.sleep(Duration.ofMillis(random.nextInt(500, 4_000)));
            nemesis.strike();
            stage.recover();
        }
    }
}
