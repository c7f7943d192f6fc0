package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;
import java.util.Collections;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Starts to move the messages of a queue back to where each came from. A queue has one redrive at a time: a second is refused
 * as {@code ALREADY_EXISTS}.
 *
 * @param destination a queue or stream that takes them all instead
 * @param filter only messages whose headers read like these are moved
 * @param perSecond 0 for as fast as it can
 * @param everyMillis it goes through the queue again this long after each pass; 0 for one pass
 * @param maxRounds a message that has been redriven this often stays; 0 for no limit
 */
public record StartRedrive(
        String queue,
        @Nullable String destination,
        SortedMap<String, String> filter,
        int perSecond,
        long everyMillis,
        int maxRounds)
        implements Request<RedriveStatus> {

    /** One pass over all the messages. */
    public static StartRedrive once(String queue, @Nullable String destination, int perSecond) {
        return new StartRedrive(queue, destination, Collections.emptySortedMap(), perSecond, 0, 0);
    }

    @Override
    public Kind kind() {
        return Kind.START_REDRIVE;
    }

    @Override
    public void write(Encoder out) {
        out.text(queue).flag(destination != null);
        if (destination != null) {
            out.text(destination);
        }
        out.textMap(filter).signed(perSecond).signed(everyMillis).signed(maxRounds);
    }

    public static StartRedrive read(Decoder in) {
        return new StartRedrive(
                in.text(), in.flag() ? in.text() : null, in.textMap(), (int) in.signed(), in.signed(), (int)
                        in.signed());
    }
}
