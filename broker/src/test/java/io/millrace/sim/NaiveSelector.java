package io.millrace.sim;

import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.selector.Selector;
import java.util.Arrays;
import java.util.function.Predicate;

/** The selectors of the workload, each with what it means in plain Java. */
enum NaiveSelector {
    ONE("h = 1", headers -> Value.of(1).equals(headers.get("h"))),
    NOT_ONE("NOT h < 2", headers -> Value.of(2).equals(headers.get("h"))),
    NONE("h IS NULL", headers -> headers.get("h") == null || headers.get("h").equals(Value.NULL)),
    FIRST_GROUP("JMSXGroupID LIKE '%g0'", headers -> Value.of("g0").equals(headers.get("x-group-id"))),
    NEVER("h + \"x-i\" > 0", headers -> false);

    private final String text;

    @SuppressWarnings("ImmutableEnumChecker") // These have no state.
    private final Predicate<Fields> meaning;

    NaiveSelector(String text, Predicate<Fields> meaning) {
        this.text = text;
        this.meaning = meaning;
    }

    static Fields addTo(Fields arguments, Dice dice) {
        return arguments.with(Selector.ARGUMENT, Value.of(dice.pick(values()).text));
    }

    /** Whether the arguments of a consumer or a binding let a message pass. */
    static boolean admits(Fields arguments, Envelope envelope) {
        Value wanted = arguments.get(Selector.ARGUMENT);
        return wanted == null
                || Arrays.stream(values())
                        .anyMatch(each -> each.text.equals(wanted.toString()) && each.meaning.test(envelope.headers()));
    }
}
