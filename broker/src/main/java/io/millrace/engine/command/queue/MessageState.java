package io.millrace.engine.command.queue;

/** Where a message stands, as an operator sees it. A stream's are all ready. */
public enum MessageState {
    /** It waits for a consumer, or for its turn in its group. */
    READY,
    /** It is on a lease or lent. */
    IN_FLIGHT,
    /** It waits for a time: its own, or a retry's. */
    DELAYED,
    /** A dead letter that its queue keeps until another takes it. */
    KEPT
}
