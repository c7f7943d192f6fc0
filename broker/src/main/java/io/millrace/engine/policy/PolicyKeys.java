package io.millrace.engine.policy;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.policy.Policy;
import io.millrace.engine.core.Arguments;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a policy may set, and how that combines with a queue's own arguments. */
public final class PolicyKeys {
    public static final String ALTERNATE_EXCHANGE = "alternate-exchange";
    public static final String MAX_AGE = "max-age";
    public static final String MAX_BYTES = "max-length-bytes";

    /** Where two of these meet, the lower counts. They are all that an operator's policy may set. */
    private static final List<String> LIMITS =
            List.of("max-length", MAX_BYTES, "message-ttl", "expires", "delivery-limit");

    /** A queue's own argument goes before any of these. */
    private static final List<String> DEFAULTS = List.of(
            "overflow",
            "dead-letter-exchange",
            "dead-letter-routing-key",
            "dead-letter-strategy",
            "consumer-timeout",
            "poison-action",
            "expiry-action",
            "retry-delay",
            "retry-multiplier",
            "retry-max-delay",
            "priority-share",
            "default-delay",
            "dedup-window",
            "dedup-scope",
            "target-wait",
            "trace-header");

    /** They are about placement or storage. */
    private static final List<String> WITHOUT_EFFECT = List.of(
            "queue-mode",
            "queue-version",
            "queue-leader-locator",
            "queue-master-locator",
            "initial-cluster-size",
            "target-group-size",
            "max-in-memory-length",
            "max-in-memory-bytes",
            "stream-max-segment-size-bytes",
            "stream-filter-size-bytes",
            "ha-mode",
            "ha-params",
            "ha-sync-mode",
            "ha-sync-batch-size",
            "ha-promote-on-shutdown",
            "ha-promote-on-failure");

    /** Each of these keys means something only beside another, which a policy may leave to the queue. */
    private static final Map<String, String> NEEDS = Map.of(
            "dead-letter-routing-key", "dead-letter-exchange",
            "retry-multiplier", "retry-delay",
            "retry-max-delay", "retry-delay");

    private PolicyKeys() {}

    /** The arguments that a queue with these of its own gets from a definition. */
    public static Fields argumentsFor(Fields own, Fields definition) {
        Map<String, Value> arguments = new LinkedHashMap<>();
        definition.entries().forEach((key, value) -> {
            Value declared = own.get("x-" + key);
            String needed = NEEDS.get(key);
            if (LIMITS.contains(key)) {
                arguments.put("x-" + key, lower(declared, value));
            } else if (DEFAULTS.contains(key)
                    && declared == null
                    && (needed == null || definition.get(needed) != null || own.get("x-" + needed) != null)) {
                arguments.put("x-" + key, value);
            }
        });
        return new Fields(arguments);
    }

    static Fields combine(Fields users, Fields operators) {
        Map<String, Value> both = new LinkedHashMap<>(users.entries());
        operators
                .entries()
                .forEach((key, value) -> both.put(key, LIMITS.contains(key) ? lower(users.get(key), value) : value));
        return new Fields(both);
    }

    /** A policy that was written for queues must not cut streams short, nor the other way round. */
    static boolean suits(Fields definition, Policy.Scope subject) {
        return switch (subject) {
            case EXCHANGES -> true;
            case STREAMS ->
                definition.entries().keySet().stream().allMatch(key -> key.equals(MAX_BYTES) || !isForQueues(key));
            default -> definition.get(MAX_AGE) == null;
        };
    }

    /** @param queueCheck refuses arguments that a queue could not have */
    static void check(Arguments definition, boolean ofOperator, Consumer<Arguments> queueCheck) {
        Fields fields = definition.fields();
        if (fields.entries().isEmpty()) {
            throw PRECONDITION_FAILED.because("the definition of " + definition.owner() + " is empty");
        }
        fields.entries().forEach((key, value) -> {
            if (!isForQueues(key)
                    && !WITHOUT_EFFECT.contains(key)
                    && !key.equals(MAX_AGE)
                    && !key.equals(ALTERNATE_EXCHANGE)) {
                throw definition.invalid(
                        key, key.startsWith("x-") ? "a policy's keys have no 'x-'" : "a policy cannot set it");
            }
            if (ofOperator && !LIMITS.contains(key) && !WITHOUT_EFFECT.contains(key)) {
                throw definition.invalid(key, "an operator policy can set only " + String.join(", ", LIMITS));
            }
            if (LIMITS.contains(key)) {
                definition.integer(key, Long.MIN_VALUE, Long.MAX_VALUE, 0);
            } else if (value.equals(Value.NULL)) {
                throw definition.invalid(key, "it needs a value");
            }
        });
        definition.name(ALTERNATE_EXCHANGE);
        definition.interval(MAX_AGE, 0);
        Fields needed = Fields.EMPTY.with("dead-letter-exchange", Value.of("")).with("retry-delay", Value.of(0));
        try {
            queueCheck.accept(new Arguments(argumentsFor(Fields.EMPTY, needed.withAll(fields)), definition.owner()));
        } catch (RefusedException e) {
            // It names a queue's argument, and the user wrote a policy's key.
            throw e.refusal().reason().because(e.refusal().text().replaceFirst(" arg 'x-", " arg '"));
        }
    }

    private static boolean isForQueues(String key) {
        return LIMITS.contains(key) || DEFAULTS.contains(key);
    }

    /** A negative limit is none, so it compares as the highest. */
    private static Value lower(@Nullable Value one, Value other) {
        return one instanceof Value.Scalar first
                        && Long.compareUnsigned(first.bits(), ((Value.Scalar) other).bits()) < 0
                ? one
                : other;
    }
}
