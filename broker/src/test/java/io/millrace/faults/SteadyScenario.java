package io.millrace.faults;

import java.time.Duration;

/** Saturating load and no fault, which must cause no election. */
record SteadyScenario(Duration length) implements Scenario {
    private static final Duration REPORT_INTERVAL = Duration.ofSeconds(15);

    @Override
    public void play(Stage stage) {
        long firstTerm = term(stage);
        stage.workload().run(Load.SATURATING, Route.values());
        long startNanos = System.nanoTime();
        while (Poll.since(startNanos).compareTo(length) < 0 && stage.isUnbroken()) {
            Watch watch = stage.workload().watch();
            Poll.sleep(REPORT_INTERVAL);
            long term = term(stage);
            stage.say("term %d, %.0f confirms/s, longest pause %d ms"
                    .formatted(
                            term,
                            watch.confirmsPerSecond(),
                            watch.longestPause().toMillis()));
            stage.checkStayedConnected(watch);
            if (term != firstTerm) {
                stage.violations().add(Rule.NEEDLESS_ELECTION, "the term went from " + firstTerm + " to " + term);
            }
        }
    }

    private static long term(Stage stage) {
        return stage.cluster().members().stream()
                .flatMap(member -> member.admin().status().stream())
                .mapToLong(ClusterStatus::term)
                .max()
                .orElseThrow(() -> new IllegalStateException("no node gives its status"));
    }
}
