package io.millrace.faults;

/** The ways in which a run can fail. */
enum Rule {
    /** A message that was confirmed or delivered was never consumed. */
    LOST,
    /** A queue delivered what nobody sent to it. */
    INVENTED,
    CORRUPTED,
    /** Two deliveries of a message both claimed to be its first. */
    STORED_TWICE,
    /** A message was delivered again, although its consumer's acknowledgement took effect. */
    DELIVERED_AFTER_ACK,
    /** A fanout or a transaction reached only one of its queues. */
    TORN,
    OUT_OF_ORDER,
    CONFIRMED_IN_ISOLATION,
    /** The broker closed a channel that had done nothing wrong. */
    REFUSED,
    /** Confirms paused for longer than the scenario allows. */
    STALLED,
    /** A client of a healthy node lost its connection. */
    DISCONNECTED,
    NEEDLESS_ELECTION,
    /** Memory, open files or disk went on growing under a steady load. */
    LEAKED,
    /** A node exited by itself, or logged an error. */
    NODE_FAILED,
    /** The scenario could not be played to its end. */
    UNFINISHED
}
