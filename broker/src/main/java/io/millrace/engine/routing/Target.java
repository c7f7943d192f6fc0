package io.millrace.engine.routing;

import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.store.Entry;
import io.millrace.store.activity.Spot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a routed message ends up: a queue or a stream. */
public interface Target extends Destination {

    String describe();

    /** The queue or stream itself, which a delay on the way may stand in for. */
    default Target itself() {
        return this;
    }

    /** How long a message asks to be held here. */
    default Delay delayOf(Envelope envelope) {
        return envelope.delay();
    }

    boolean hasRoomFor(long count, long bytes);

    boolean hasRoomForDeadLetter(long bytes);

    /** Whether it would drop this message, for which it then needs no room. */
    default boolean isRepeat(Message message) {
        return false;
    }

    /** Takes a message from a client, unless it is a repeat that it must drop. Returns where it lies now, or null. */
    @Nullable
    Spot accept(Entry entry);

    /** Takes a message that the broker moves. */
    Spot append(Entry entry);

    /** A client's message has found no room here. Returns whether it was sent on elsewhere. */
    boolean onRefused(Message message);

    /** The headers by whose values the activity log finds its messages. */
    default List<String> tracedHeaders() {
        return List.of();
    }
}
