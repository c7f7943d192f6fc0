package io.millrace.faults;

import java.time.Duration;

/** What a scenario plays on. */
record Stage(Cluster cluster, Workload workload, History history, Violations violations, Timeline timeline) {
    /** Long enough for five JVMs to start at once on a small machine. */
    private static final Duration RECOVERY_BOUND = Duration.ofSeconds(45);

    /**
     * To be called once a fault is lifted. Starts the nodes that are down, checks that confirms flow again, and returns
     * when every node is ready and bears load.
     */
    void recover() {
        long startNanos = System.nanoTime();
        cluster.startStopped();
        Watch watch = workload.watch();
        if (!Poll.within(RECOVERY_BOUND, watch::allWereConfirmed)) {
            violations.add(
                    Rule.STALLED,
                    "a publisher had no confirm in the " + RECOVERY_BOUND.toSeconds() + " s after a heal");
        }
        long confirmingMillis = Poll.since(startNanos).toMillis();
        cluster.awaitHealthy();
        say("  healed: all publishers confirmed after %d ms, all nodes ready after %d ms"
                .formatted(confirmingMillis, Poll.since(startNanos).toMillis()));
        workload.spread();
    }

    void checkStayedConnected(Watch watch) {
        if (watch.lostConnections() > 0) {
            violations.add(Rule.DISCONNECTED, watch.lostConnections() + " connections to healthy nodes were lost");
        }
    }

    boolean isUnbroken() {
        return violations.isEmpty() && cluster.complaints().isEmpty();
    }

    void say(String event) {
        timeline.say(event);
    }
}
