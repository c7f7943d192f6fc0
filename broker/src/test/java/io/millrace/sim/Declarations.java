package io.millrace.sim;

import static io.millrace.sim.Messages.fields;

import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.SetBinding;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Draws queues, exchanges and bindings with any mix of features. */
final class Declarations {
    static final List<String> QUEUES = List.of("q0", "q1", "q2", "q3");
    static final List<String> EXCHANGES = List.of("direct", "fanout", "topic", "headers");

    /** The exchanges that lead to the model's sinks: one always, and one at times. */
    static final String DEAD = "dead";

    static final String FLAKY = "flaky";

    private final Dice dice;
    private final boolean modelled;
    private final int rarity;

    /** @param modelled whether to keep to what {@link Model} can follow */
    Declarations(Dice dice, boolean modelled) {
        this.dice = dice;
        this.modelled = modelled;
        this.rarity = dice.pick(2, 4, 4, 10);
    }

    DeclareQueue queue(String name, DeclareQueue.Access access) {
        Map<String, Value> arguments = new LinkedHashMap<>();
        boolean quorum = access == DeclareQueue.Access.SHARED && dice.oneIn(4);
        if (quorum) {
            arguments.put("x-queue-type", Value.of("quorum"));
        }
        sometimes(arguments, "x-message-ttl", dice.pick(0, 30, 300, 3_000, 100_000));
        sometimes(arguments, "x-max-length", dice.pick(0, 1, 3, 10, 30));
        sometimes(arguments, "x-max-length-bytes", dice.pick(200, 5_000, 100_000));
        sometimes(arguments, "x-overflow", dice.pick("drop-head", "reject-publish", "reject-publish-dlx"));
        sometimes(arguments, "x-max-priority", dice.pick(1, 5, 255));
        sometimes(arguments, "x-delivery-limit", dice.between(-1, 3));
        sometimes(arguments, "x-single-active-consumer", true);
        sometimes(arguments, "x-consumer-timeout", dice.pick(300, 3_000));
        sometimes(arguments, "x-expires", dice.pick(100, 2_000));
        if (!dice.oneIn(3)) {
            addDeadLettering(arguments);
        }
        return new DeclareQueue(name, access, quorum || dice.flip(), !quorum && dice.oneIn(8), new Fields(arguments));
    }

    /** Each exchange is named after its type. */
    DeclareExchange exchange(String type) {
        Fields arguments = dice.oneIn(3) ? fields("alternate-exchange", dice.among(EXCHANGES)) : Fields.EMPTY;
        return new DeclareExchange(type, type, true, dice.oneIn(10), false, arguments);
    }

    SetBinding binding(String destination, boolean toExchange) {
        String source = dice.among(EXCHANGES);
        String key = source.equals("topic") ? dice.pick("#", "a.*", "*", "#.b", "a.#", "a.b") : key();
        Fields arguments = source.equals("headers")
                ? headers().with("x-match", Value.of(dice.pick("all", "any", "all-with-x", "any-with-x")))
                : Fields.EMPTY;
        return new SetBinding(true, source, destination, toExchange, key, arguments);
    }

    String key() {
        return dice.pick("a", "b", "a.b", "", "q0");
    }

    Fields headers() {
        return dice.pick(Fields.EMPTY, fields("h", 1), fields("h", 2, "x-i", "v"), fields("h", Value.NULL));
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
