package io.millrace.engine.command;

/** How a lease ends. Stored by position. */
public enum Outcome {
    /** The message is done with. */
    ACCEPT,
    /** It goes back to its place, unless it has reached its delivery limit. */
    RETURN,
    /** It is dead-lettered or dropped. */
    REJECT,
    /** It goes back whatever its delivery limit, because the broker's own failure must not cost a message. */
    RESTORE,
    /** It goes back at once, and this does not count as a return, because its receiver has not tried it. */
    RELEASE
}
