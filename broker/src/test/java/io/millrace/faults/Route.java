package io.millrace.faults;

import java.util.List;

/** The ways in which the workload publishes. */
enum Route {
    WORK("work"),
    /** Scenarios leave this one without consumers for a while. */
    BACKLOG("backlog"),
    FANOUT("fanout-left", "fanout-right"),
    TRANSACTION("transaction-left", "transaction-right");

    static final String FANOUT_EXCHANGE = "amq.fanout";

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> queues;

    Route(String... queues) {
        this.queues = List.of(queues);
    }

    /** A message must reach all of them, or none. */
    List<String> queues() {
        return queues;
    }
}
