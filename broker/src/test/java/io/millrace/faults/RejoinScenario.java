package io.millrace.faults;

import java.time.Duration;
import java.util.List;

/** An emptied node fetches a large backlog beside live traffic, and then has to deliver all of it. */
record RejoinScenario(double gigabytes) implements Scenario {
    private static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final Duration BASELINE = Duration.ofSeconds(10);

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        Workload workload = stage.workload();
        fill(stage);

        Member emptied = cluster.follower();
        stage.say("kill -9 " + emptied + " and empty its folder");
        emptied.kill();
        emptied.empty();
        List<Member> others = cluster.others(emptied);
        workload.confineTo(others);
        workload.run(Load.MODEST, Route.WORK, Route.FANOUT, Route.TRANSACTION);
        workload.spread();
        Watch before = workload.watch();
        Poll.sleep(BASELINE);
        stage.say("without it: " + describe(before));

        Watch meanwhile = workload.watch();
        long startNanos = System.nanoTime();
        cluster.start(emptied);
        cluster.awaitHealthy(PATIENCE);
        stage.say("%s votes after %.1f s; meanwhile: %s"
                .formatted(emptied, Poll.since(startNanos).toMillis() / 1000.0, describe(meanwhile)));
        stage.checkStayedConnected(meanwhile);

        workload.confineTo(List.of(emptied));
        Member leader = cluster.leader();
        Member stopped = leader.equals(emptied) ? others.get(0) : leader;
        stage.say("SIGTERM " + stopped + ", to drain through " + emptied);
        stopped.terminate();
    }

    private void fill(Stage stage) {
        long messages = Math.round(gigabytes * (1L << 30) / Load.KILOBYTE);
        stage.say("fill the backlog with " + messages + " messages of 1 KB");
        stage.workload().publish(Route.BACKLOG, Load.FILLING);
        Watch filling = stage.workload().watch();
        Poll.until("the backlog to fill", PATIENCE, () -> filling.confirms() >= messages);
        stage.say("filled: " + describe(filling));
        stage.workload().stopPublishing();
    }

    private static String describe(Watch watch) {
        return "%.0f confirms/s, longest pause %d ms"
                .formatted(watch.confirmsPerSecond(), watch.longestPause().toMillis());
    }
}
