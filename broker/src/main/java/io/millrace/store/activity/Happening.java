package io.millrace.store.activity;

/** The kinds of event. Stored by position. */
public enum Happening {
    /** It arrived from a client. Without a spot, nothing took it. */
    PUBLISHED,
    DEAD_LETTERED,
    REDRIVEN,
    /** An operator sent it elsewhere. */
    MOVED,
    /** A queue took it from its stream. */
    FED,
    DELIVERED,
    ACKNOWLEDGED,
    /** It went back to its queue. */
    RETURNED,
    REJECTED,
    EXPIRED,
    DROPPED,
    /** A worker has said what went wrong. */
    ANNOTATED,
    /** Those of these messages that waited are gone. */
    PURGED,
    /** Those of these messages that were left are gone. With an actor, that one has deleted the message. */
    DELETED,
    /** Those of these records that were published with the same detail were in a transaction that failed. */
    ABORTED,
    /** Something that concerns no message: a change of definitions, or a failed login. */
    NOTED,
    /** This node knows nothing of the time before this event, back to the one before it. */
    GAP,
    /** A client has read it from a stream, through this node. */
    FETCHED;

    /** Whether such an event leaves a message as it was. */
    public boolean isAside() {
        return this == ANNOTATED || this == FETCHED;
    }

    /** Whether such an event gives a message its spots, rather than naming one that it has. */
    public boolean isArrival() {
        return compareTo(FED) <= 0;
    }
}
