package io.millrace.store;

import io.millrace.message.Message;
import io.millrace.message.Placed;

/**
 * A message in a log, with the time at which it was appended. Many logs may share one.
 *
 * @param span how many offsets it takes
 */
public record Entry(long timeMillis, Message message, long span) {
    public Entry(long timeMillis, Message message) {
        this(timeMillis, message, 1);
    }

    Placed at(long offset) {
        return new Placed(offset, span, timeMillis, message);
    }
}
