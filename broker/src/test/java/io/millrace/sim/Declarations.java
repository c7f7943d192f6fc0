package io.millrace.sim;

import static io.millrace.sim.Messages.fields;

import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.SetBinding;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Draws queues, exchanges and bindings with any mix of features. */
final class Declarations {
    static final List<String> QUEUES = List.of("q0", "q1", "q2", "q3");
    static final String DELAYING = "x-delayed-message";
    static final List<String> EXCHANGES = List.of("direct", "fanout", "topic", "headers", DELAYING);

    /** The exchanges that lead to the model's sinks: one always, and one at times. */
    static final String DEAD = "dead";

    static final String FLAKY = "flaky";

    /**
     * What may meet in one seed. Where messages wait for a time or for their group, the order of timers within a batch would
     * decide which of them overflow, and the model cannot know that order.
     */
    private enum Mix {
        NO_WAITS,
        NO_LIMITS,
        NO_DEADLINES,
        EVERYTHING
    }

    private final Dice dice;
    private final boolean modelled;
    private final int rarity;
    private final Mix mix;

    /** @param modelled whether to keep to what {@link Model} can follow */
    Declarations(Dice dice, boolean modelled) {
        this.dice = dice;
        this.modelled = modelled;
        this.rarity = dice.pick(2, 4, 4, 10);
        this.mix = modelled ? dice.pick(Mix.NO_WAITS, Mix.NO_LIMITS, Mix.NO_DEADLINES) : Mix.EVERYTHING;
    }

    /** Whether messages may be delayed, back off or stand behind others. */
    boolean allowsWaits() {
        return mix != Mix.NO_WAITS;
    }

    /** Whether messages may expire, and leases time out. */
    boolean allowsDeadlines() {
        return mix != Mix.NO_DEADLINES;
    }

    DeclareQueue queue(String name, DeclareQueue.Access access) {
        Map<String, Value> arguments = new LinkedHashMap<>();
        boolean quorum = access == DeclareQueue.Access.SHARED && dice.oneIn(4);
        if (quorum) {
            arguments.put("x-queue-type", Value.of("quorum"));
        }
        if (allowsDeadlines()) {
            sometimes(arguments, "x-message-ttl", dice.pick(0, 30, 300, 3_000, 100_000));
            sometimes(arguments, "x-consumer-timeout", dice.pick(300, 3_000));
        } else {
            arguments.put("x-consumer-timeout", Value.of(Envelope.MAX_TTL_MILLIS));
        }
        if (mix != Mix.NO_LIMITS) {
            sometimes(arguments, "x-max-length", dice.pick(0, 1, 3, 10, 30));
            sometimes(arguments, "x-max-length-bytes", dice.pick(200, 5_000, 100_000));
            sometimes(arguments, "x-overflow", dice.pick("drop-head", "reject-publish", "reject-publish-dlx"));
        }
        if (allowsWaits()) {
            addWaits(arguments);
        }
        if (!arguments.containsKey("x-ordered-groups")) {
            addPriorities(arguments);
        }
        sometimes(arguments, "x-delivery-limit", dice.between(-1, 3));
        if (dice.oneIn(4)) {
            arguments.put("x-delivery-limit", Value.of(dice.below(2)));
            arguments.put("x-poison-action", Value.of(dice.pick("dead-letter", "drop", "pause")));
        }
        sometimes(arguments, "x-dedup-window", dice.pick(1, 100, 3_000));
        sometimes(arguments, "x-single-active-consumer", true);
        sometimes(arguments, "x-expires", dice.pick(100, 2_000));
        if (!dice.oneIn(3)) {
            addDeadLettering(arguments);
        }
        return new DeclareQueue(name, access, quorum || dice.flip(), !quorum && dice.oneIn(8), new Fields(arguments));
    }

    /** Each exchange is named after its type. */
    DeclareExchange exchange(String type) {
        Fields arguments = dice.oneIn(3) ? fields("alternate-exchange", dice.among(EXCHANGES)) : Fields.EMPTY;
        if (type.equals(DELAYING)) {
            arguments = arguments.with("x-delayed-type", Value.of(dice.pick("direct", "fanout")));
        }
        return new DeclareExchange(type, type, true, dice.oneIn(10), false, arguments);
    }

    SetBinding binding(String destination, boolean toExchange) {
        String source = dice.among(EXCHANGES);
        String key = source.equals("topic") ? dice.pick("#", "a.*", "*", "#.b", "a.#", "a.b") : key();
        Fields arguments = source.equals("headers")
                ? headers().with("x-match", Value.of(dice.pick("all", "any", "all-with-x", "any-with-x")))
                : Fields.EMPTY;
        return new SetBinding(
                true,
                source,
                destination,
                toExchange,
                key,
                dice.oneIn(5) ? NaiveSelector.addTo(arguments, dice) : arguments);
    }

    String key() {
        return dice.pick("a", "b", "a.b", "", "q0");
    }

    Fields headers() {
        return dice.pick(Fields.EMPTY, fields("h", 1), fields("h", 2, "x-i", "v"), fields("h", Value.NULL));
    }

    private void addPriorities(Map<String, Value> arguments) {
        sometimes(arguments, "x-max-priority", dice.pick(1, 5, 255));
        if (dice.flip()) {
            arguments.put("x-priority-share", Value.of(dice.between(0, 3)));
        }
        if (arguments.containsKey("x-max-priority") && mix != Mix.NO_LIMITS && dice.oneIn(3)) {
            arguments.put("x-overflow", Value.of("drop-lowest"));
            arguments.put("x-max-length", Value.of(dice.pick(2, 5)));
        }
    }

    private void addWaits(Map<String, Value> arguments) {
        boolean ordered = dice.oneIn(3);
        if (ordered) {
            arguments.put("x-ordered-groups", Value.of(true));
        }
        // A message that had expired within its group could yet be held, and the model has dropped it by then.
        if (!ordered || mix != Mix.NO_LIMITS) {
            sometimes(arguments, "x-default-delay", dice.pick(1, 50, 1_000));
        }
        if (dice.oneIn(3)) {
            arguments.put("x-retry-delay", Value.of(dice.pick(1, 20, 500)));
            arguments.put("x-retry-max-delay", Value.of(dice.pick(10, 1_200, 5_000)));
            sometimes(arguments, "x-retry-multiplier", dice.pick(1, 3));
        }
    }

    private void addDeadLettering(Map<String, Value> arguments) {
        String exchange = modelled ? dice.pick(DEAD, DEAD, FLAKY) : dice.flip() ? "" : dice.among(EXCHANGES);
        arguments.put("x-dead-letter-exchange", Value.of(exchange));
        if (dice.flip()) {
            arguments.put("x-dead-letter-routing-key", Value.of(dice.among(QUEUES)));
        }
        // Kept dead letters count toward a limit that refuses, and the model does not know when they leave.
        if (dice.flip() && !(exchange.equals(FLAKY) && arguments.containsKey("x-overflow"))) {
            arguments.put("x-dead-letter-strategy", Value.of("at-least-once"));
        }
    }

    private void sometimes(Map<String, Value> arguments, String name, Object value) {
        if (dice.oneIn(rarity)) {
            arguments.put(name, Messages.value(value));
        }
    }
}
