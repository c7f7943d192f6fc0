package io.millrace.engine.view;

import org.jspecify.annotations.Nullable;

/**
 * A queue's load at one moment.
 *
 * @param oldestMillis how long the first of its ready messages has waited; null if it has none, or they are still in its stream
 * @param source the traffic of the stream that feeds it
 * @param waiting from when a message was ready until a worker first began with it
 * @param service from then until it was settled
 */
public record QueueFigures(
        String name,
        Depth depth,
        @Nullable Long oldestMillis,
        boolean paused,
        Sharing sharing,
        long targetWaitMillis,
        Traffic traffic,
        @Nullable Traffic source,
        Arrivals arrivals,
        Workforce workforce,
        @Nullable Times waiting,
        @Nullable Times service) {

    /** How its consumers may divide the work. */
    public enum Sharing {
        FREELY,
        BY_GROUP,
        ONE_AT_A_TIME
    }
}
