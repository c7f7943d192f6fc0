package io.millrace.engine.command.queue;

import io.millrace.engine.command.Reply;

/**
 * How far a redrive has come.
 *
 * @param id never used again, in any queue
 * @param total the length of its queue when its latest pass began
 * @param moved in all its passes
 * @param left those that its latest pass has looked at and not moved
 * @param reason why it is blocked or has failed, and else empty
 */
public record RedriveStatus(
        long id, StartRedrive plan, State state, long startedMillis, long total, long moved, long left, String reason)
        implements Reply {

    /** Stored by position. */
    public enum State {
        RUNNING,
        /** The queue for its next message is full. */
        BLOCKED,
        /** Between two passes. */
        SCHEDULED,
        COMPLETED,
        CANCELLED,
        FAILED;

        public boolean hasEnded() {
            return this == COMPLETED || this == CANCELLED || this == FAILED;
        }
    }

    @Override
    public long fingerprint() {
        return id + 31 * (moved + 31 * left);
    }
}
