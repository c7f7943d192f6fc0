package io.millrace.engine.routing;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.engine.core.Arguments;
import io.millrace.message.Envelope;

/** Finds the bindings of one exchange that match a message, without looking at the others. */
interface BindingIndex {
    /** Refuses a binding that it could not obey. */
    default void check(String key, Arguments arguments) {}

    void add(Binding binding);

    void remove(Binding binding);

    /** Offers the bindings that match, in any order and perhaps more than once. */
    void match(Envelope envelope, Matches found);

    /** Refuses an unknown type, and arguments that do not suit it. */
    static BindingIndex forType(String type, Arguments arguments) {
        return switch (type) {
            case "direct" -> new DirectIndex();
            case "fanout" -> new FanoutIndex();
            case "topic" -> new TopicIndex();
            case "headers" -> new HeadersIndex();
            case HashIndex.TYPE -> new HashIndex(arguments);
            case DelayedTarget.TYPE -> {
                String routing = arguments.name(DelayedTarget.ROUTING);
                if (routing == null || routing.equals(type)) {
                    throw PRECONDITION_FAILED.because(
                            "Invalid argument, 'x-delayed-type' must be an existing exchange type");
                }
                yield forType(routing, arguments);
            }
            default -> throw PRECONDITION_FAILED.because("invalid exchange type '" + type + "'");
        };
    }
}
