package io.millrace.node.browse;

import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.command.queue.Ref;
import io.millrace.message.Body;
import io.millrace.message.Excerpt;
import io.millrace.message.Message;

/**
 * A message, as it stood when it was looked at.
 *
 * @param timeMillis when it arrived; for a Kafka record, its timestamp
 * @param bodySize the whole, of which the message may have only the start
 * @param dueMillis when its delay or loan ends, or 0
 * @param error what a worker has attached in this queue, or empty
 */
public record Sighting(
        Ref ref,
        MessageState state,
        long timeMillis,
        Message message,
        int bodySize,
        int returns,
        long dueMillis,
        String error) {
    static Sighting ready(Ref ref, long timeMillis, Message message, int bodySize) {
        return new Sighting(ref, MessageState.READY, timeMillis, message, bodySize, 0, 0, "");
    }

    /** The same with the start of its body in memory, which outlasts the excerpt. */
    Sighting loaded(Excerpt source, int maxBytes) {
        Message loaded = new Message(message.envelope(), new Body.InMemory(source.start(message.body(), maxBytes)));
        return new Sighting(ref, state, timeMillis, loaded, bodySize, returns, dueMillis, error);
    }
}
