package io.millrace.engine.view;

import io.millrace.engine.command.DeclareQueue;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A queue or a stream at one moment.
 *
 * @param declaration with its type among the arguments, and with the changes made to them since
 * @param details a queue's labels, or a stream's settings if its arguments do not say them all; or null
 * @param partitions 0 for a queue
 * @param bytes of the messages that are ready
 * @param deliveryLimit negative for none
 */
public record QueueInfo(
        DeclareQueue declaration,
        @Nullable SortedMap<String, String> details,
        Ruling ruling,
        int partitions,
        long ready,
        long unacknowledged,
        long delayed,
        long bytes,
        int consumers,
        long deliveryLimit,
        boolean paused,
        Traffic traffic) {
    public String type() {
        return String.valueOf(declaration.arguments().get("x-queue-type"));
    }

    public boolean isStream() {
        return partitions > 0;
    }
}
