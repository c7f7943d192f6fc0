package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.policy.PolicyKeys;
import io.millrace.engine.stream.Position;
import io.millrace.engine.view.Ruling;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a queue behaves, as its arguments say. A limit that is not set is {@link #UNLIMITED}.
 *
 * @param twoPriorities there is one level for priorities above 4, and one for the rest
 * @param priorityShare a level gets this many deliveries for each that it leaves to those below; 0 to leave them none
 * @param dedupWindowMillis 0 to drop no repeats
 * @param source the stream that feeds it
 * @param leaseTimeoutMillis 0 to leave it to the broker's setting
 * @param targetWaitMillis the mean wait that advice aims for
 */
record QueueOptions(
        String type,
        long messageTtlMillis,
        long idleMillis,
        long maxLength,
        long maxBytes,
        Overflow overflow,
        int maxPriority,
        boolean twoPriorities,
        int priorityShare,
        Retries retries,
        long defaultDelayMillis,
        long dedupWindowMillis,
        boolean dedupsWithinGroup,
        boolean orderedGroups,
        boolean stickyGroups,
        boolean catchesAll,
        @Nullable String source,
        @Nullable String deadLetterExchange,
        @Nullable String deadLetterKey,
        boolean keepsRefusedDeadLetters,
        boolean dropsExpired,
        boolean singleActiveConsumer,
        long leaseTimeoutMillis,
        long targetWaitMillis,
        List<String> tracedHeaders) {

    static final long UNLIMITED = Long.MAX_VALUE;

    static final String SOURCE = "x-source-stream";

    private static final int QUORUM_PRIORITY_SHARE = 2;
    private static final long DEFAULT_TARGET_WAIT_MILLIS = 1_000;

    /** The arguments in which a repeated declaration must agree, beside the type. */
    private static final List<String> COMPARED = List.of(
            "x-expires",
            "x-message-ttl",
            "x-dead-letter-exchange",
            "x-dead-letter-routing-key",
            "x-dead-letter-strategy",
            "x-max-length",
            "x-max-length-bytes",
            "x-max-priority",
            "x-overflow",
            "x-queue-mode",
            "x-queue-version",
            "x-single-active-consumer",
            "x-delivery-limit",
            "x-poison-action",
            "x-expiry-action",
            "x-dedup-scope",
            "x-retry-delay",
            "x-retry-multiplier",
            "x-retry-max-delay",
            "x-priority-share",
            "x-default-delay",
            "x-dedup-window",
            "x-ordered-groups",
            "x-sticky-groups",
            CatchAll.ARGUMENT,
            DeclareQueue.SUBSCRIPTION_SELECTOR,
            SOURCE);

    enum Overflow {
        DROP_HEAD,
        REJECT_PUBLISH,
        REJECT_PUBLISH_DLX,
        /** The head of the lowest priority goes. */
        DROP_LOWEST;

        boolean drops() {
            return this == DROP_HEAD || this == DROP_LOWEST;
        }
    }

    /** @param overrides arguments that count in place of the declaration's */
    static QueueOptions of(DeclareQueue declaration, Fields overrides, String description) {
        Arguments arguments = new Arguments(merge(declaration.arguments(), overrides), description);
        if (arguments.has("x-max-age")) {
            throw arguments.invalid("x-max-age", "only a stream has it");
        }
        String type = arguments.choice("x-queue-type", "classic", "quorum");
        boolean quorum = type.equals("quorum");
        if (quorum) {
            requireLasting(declaration, description);
        }
        arguments.choice("x-queue-mode", "default", "lazy");
        String deadLetterExchange = arguments.name("x-dead-letter-exchange");
        String deadLetterKey = arguments.name("x-dead-letter-routing-key");
        if (deadLetterKey != null && deadLetterExchange == null) {
            throw arguments.invalid("x-dead-letter-routing-key", "routing_key_but_no_dlx_defined");
        }
        int maxPriority = (int) arguments.integer("x-max-priority", 0, 255, 0);
        boolean ordered = arguments.flag("x-ordered-groups");
        if (ordered && maxPriority > 0) {
            throw arguments.invalid("x-max-priority", "priorities would break the order of x-ordered-groups");
        }
        String source = arguments.name(SOURCE);
        if (source == null && arguments.has(Position.ARGUMENT)) {
            throw arguments.invalid(Position.ARGUMENT, "it needs " + SOURCE);
        }
        boolean twoPriorities = quorum && maxPriority == 0 && !ordered;
        return new QueueOptions(
                type,
                arguments.integer("x-message-ttl", 0, Envelope.MAX_TTL_MILLIS, UNLIMITED),
                arguments.integer("x-expires", 1, Envelope.MAX_TTL_MILLIS, UNLIMITED),
                arguments.integer("x-max-length", 0, UNLIMITED, UNLIMITED),
                arguments.integer("x-max-length-bytes", 0, UNLIMITED, UNLIMITED),
                arguments.choice("x-overflow", Overflow.values()),
                maxPriority,
                twoPriorities,
                (int) arguments.integer("x-priority-share", 0, 1_000_000, twoPriorities ? QUORUM_PRIORITY_SHARE : 0),
                Retries.of(arguments, quorum),
                arguments.integer("x-default-delay", 0, Delay.MAX_MILLIS, 0),
                arguments.integer("x-dedup-window", 0, Delay.MAX_MILLIS, 0),
                arguments.choice("x-dedup-scope", "queue", "group").equals("group"),
                ordered,
                arguments.flag("x-sticky-groups"),
                arguments.flag(CatchAll.ARGUMENT),
                source,
                deadLetterExchange,
                deadLetterKey,
                arguments
                        .choice("x-dead-letter-strategy", "at-most-once", "at-least-once")
                        .equals("at-least-once"),
                arguments.choice("x-expiry-action", "dead-letter", "drop").equals("drop"),
                arguments.flag("x-single-active-consumer"),
                arguments.integer("x-consumer-timeout", 1, UNLIMITED, 0),
                arguments.integer("x-target-wait", 1, Delay.MAX_MILLIS, DEFAULT_TARGET_WAIT_MILLIS),
                Stream.ofNullable(arguments.name("x-trace-header")).toList());
    }

    /** The same under policies. The arguments must be sound by themselves, since a policy may go at any time. */
    static QueueOptions of(DeclareQueue declaration, Fields overrides, Ruling ruling, String description) {
        QueueOptions own = of(declaration, overrides, description);
        if (ruling.definition().entries().isEmpty()) {
            return own;
        }
        Fields ruled = PolicyKeys.argumentsFor(merge(declaration.arguments(), overrides), ruling.definition());
        return of(declaration, overrides.withAll(ruled), description);
    }

    /** An override whose value is null takes the argument away. */
    static Fields merge(Fields declared, Fields overrides) {
        Map<String, Value> merged = new LinkedHashMap<>(declared.entries());
        overrides
                .entries()
                .forEach((name, value) -> merged.compute(name, (key, old) -> value.equals(Value.NULL) ? null : value));
        return new Fields(merged);
    }

    static void requireSameArguments(Arguments received, Fields current) {
        COMPARED.forEach(name -> received.requireSameArgument(name, current));
    }

    /** When a message expires here. */
    long deadline(long readyMillis, long ownDeadline) {
        return messageTtlMillis == UNLIMITED ? ownDeadline : Math.min(ownDeadline, readyMillis + messageTtlMillis);
    }

    /** The ledger in which a message of this priority waits. */
    int level(int priority) {
        return twoPriorities ? (priority > 4 ? 1 : 0) : Math.min(priority, maxPriority);
    }

    static void requireLasting(DeclareQueue declaration, String description) {
        String property = declaration.access() != DeclareQueue.Access.SHARED
                ? "exclusive-owner"
                : declaration.autoDelete() ? "auto-delete" : declaration.durable() ? null : "non-durable";
        if (property != null) {
            throw PRECONDITION_FAILED.because("invalid property '" + property + "' for " + description);
        }
    }

    boolean storesLike(QueueOptions other) {
        return orderedGroups() == other.orderedGroups()
                && Objects.equals(source(), other.source())
                && catchesAll() == other.catchesAll()
                && type().equals(other.type());
    }
}
