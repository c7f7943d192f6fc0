package io.millrace.engine.view;

/** What a meter counts. A meter has room only up to the last that it has seen, so a queue's usual ones come first. */
public enum Count {
    ARRIVED,
    /** Gone for good from a queue, or trimmed from a stream. A host counts only the first. */
    LEFT,
    DELIVERED,
    ACKED,
    DELIVERED_NO_ACK,
    GOT,
    GOT_NO_ACK,
    GOT_EMPTY,
    REDELIVERED,
    RETURNED,
    REJECTED,
    EXPIRED,
    OVERFLOWED,
    /** It reached the delivery limit. */
    EXHAUSTED,
    DEAD_LETTERED,

    PUBLISHED,
    CONFIRMED,
    /** Once for each queue or stream that took a copy. */
    ROUTED,
    UNROUTABLE_RETURNED,
    UNROUTABLE_DROPPED,

    APPENDED,
    APPENDED_BYTES;

    /** Its place in an array of counts. None is ever stored. */
    @SuppressWarnings("EnumOrdinal")
    public int slot() {
        return ordinal();
    }
}
