package io.millrace.engine.routing;

import io.millrace.message.Envelope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the bindings of one exchange that match a message, without looking at the others. */
interface BindingIndex {
    void add(Binding binding);

    void remove(Binding binding);

    /** Adds the destinations that match, in any order and perhaps more than once. */
    void match(Envelope envelope, List<Destination> found);

    /** Returns null for an unknown type. */
    static @Nullable BindingIndex forType(String type) {
        return switch (type) {
            case "direct" -> new DirectIndex();
            case "fanout" -> new FanoutIndex();
            case "topic" -> new TopicIndex();
            case "headers" -> new HeadersIndex();
            default -> null;
        };
    }
}
