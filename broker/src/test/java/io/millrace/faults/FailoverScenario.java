package io.millrace.faults;

import java.time.Duration;

/**
 * Times the pause that the clients of the other nodes see when one dies or freezes. As those clients keep their
 * channels, all their acknowledgements are proved, and the history shows any message that came to them twice.
 */
record FailoverScenario() implements Scenario {
    private static final int ROUNDS = 2;
    private static final int FREEZES = 3;
    private static final Duration KILL_BOUND = Duration.ofMillis(400);
    private static final Duration FREEZE_BOUND = Duration.ofSeconds(2);
    private static final Duration WARM_UP = Duration.ofSeconds(15);
    private static final Duration SETTLING = Duration.ofSeconds(5);

    /** Long enough for the victim's deliveries to go to others. */
    private static final Duration ABSENCE = Duration.ofSeconds(6);

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        stage.workload().run(Load.MODEST, Route.values());
        Poll.sleep(WARM_UP);
        for (int round = 0; round < ROUNDS; round++) {
            for (Member victim : cluster.members()) {
                measure(stage, "kill -9", victim, KILL_BOUND, victim::kill, () -> cluster.start(victim));
            }
        }

        stage.say("kill -9 all");
        cluster.killAll();
        stage.recover();
        Poll.sleep(WARM_UP);

        for (int count = 0; count < FREEZES; count++) {
            Member leader = cluster.leader();
            measure(stage, "SIGSTOP", leader, FREEZE_BOUND, leader::freeze, leader::thaw);
        }
    }

    private static void measure(
            Stage stage, String fault, Member victim, Duration bound, Runnable harm, Runnable cure) {
        stage.workload().spread();
        Poll.sleep(SETTLING);
        Cluster cluster = stage.cluster();
        String event = "%s %s (%s)".formatted(fault, victim, victim.equals(cluster.leader()) ? "leader" : "follower");
        stage.say(event);
        Watch survivors = stage.workload().watch(cluster.others(victim));
        harm.run();
        Poll.sleep(ABSENCE);
        stage.say("  longest pause in confirms on the other nodes: %d ms"
                .formatted(survivors.longestPause().toMillis()));

        cure.run();
        cluster.awaitHealthy();
        Duration pause = survivors.longestPause();
        stage.say("  and until it was ready again: %d ms, at %.0f confirms/s"
                .formatted(pause.toMillis(), survivors.confirmsPerSecond()));
        stage.checkStayedConnected(survivors);
        if (pause.compareTo(bound) > 0) {
            stage.violations()
                    .add(
                            Rule.STALLED,
                            "%s paused confirms for %d ms, over %d"
                                    .formatted(event, pause.toMillis(), bound.toMillis()));
        }
    }
}
