package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.core.Arguments;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a queue behaves, as its arguments say. A limit that is not set is {@link #UNLIMITED}.
 *
 * @param twoPriorities priorities above 4 go first, but leave every third delivery to the rest
 * @param leaseTimeoutMillis 0 to leave it to the broker's setting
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
        boolean countsDeliveries,
        long deliveryLimit,
        @Nullable String deadLetterExchange,
        @Nullable String deadLetterKey,
        boolean keepsRefusedDeadLetters,
        boolean singleActiveConsumer,
        long leaseTimeoutMillis) {

    static final long UNLIMITED = Long.MAX_VALUE;

    private static final int QUORUM_DELIVERY_LIMIT = 20;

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
            "x-delivery-limit");

    /** Ignoring these would promise a behaviour that the queue does not have. */
    private static final List<String> UNSUPPORTED = List.of(
            "x-max-age",
            "x-source-stream",
            "x-retry-delay",
            "x-retry-multiplier",
            "x-retry-max-delay",
            "x-dedup-window",
            "x-ordered-groups");

    enum Overflow {
        DROP_HEAD,
        REJECT_PUBLISH,
        REJECT_PUBLISH_DLX
    }

    static QueueOptions of(DeclareQueue declaration, String description) {
        Arguments arguments = new Arguments(declaration.arguments(), description);
        for (String name : UNSUPPORTED) {
            if (arguments.fields().get(name) != null) {
                throw arguments.invalid(name, "not supported");
            }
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
        String overflow = arguments.choice("x-overflow", "drop-head", "reject-publish", "reject-publish-dlx");
        int maxPriority = (int) arguments.integer("x-max-priority", 0, 255, 0);
        long deliveryLimit =
                arguments.integer("x-delivery-limit", Long.MIN_VALUE, UNLIMITED, quorum ? QUORUM_DELIVERY_LIMIT : -1);
        return new QueueOptions(
                type,
                arguments.integer("x-message-ttl", 0, Envelope.MAX_TTL_MILLIS, UNLIMITED),
                arguments.integer("x-expires", 1, Envelope.MAX_TTL_MILLIS, UNLIMITED),
                arguments.integer("x-max-length", 0, UNLIMITED, UNLIMITED),
                arguments.integer("x-max-length-bytes", 0, UNLIMITED, UNLIMITED),
                Overflow.valueOf(overflow.toUpperCase(Locale.ROOT).replace('-', '_')),
                maxPriority,
                quorum && maxPriority == 0,
                quorum || deliveryLimit >= 0,
                deliveryLimit < 0 ? UNLIMITED : deliveryLimit,
                deadLetterExchange,
                deadLetterKey,
                arguments
                        .choice("x-dead-letter-strategy", "at-most-once", "at-least-once")
                        .equals("at-least-once"),
                arguments.flag("x-single-active-consumer"),
                arguments.integer("x-consumer-timeout", 1, UNLIMITED, 0));
    }

    static void requireSameArguments(Arguments received, Fields current) {
        COMPARED.forEach(name -> received.requireSameArgument(name, current));
    }

    /** The ledger in which a message of this priority waits. */
    int level(int priority) {
        return twoPriorities ? (priority > 4 ? 1 : 0) : Math.min(priority, maxPriority);
    }

    private static void requireLasting(DeclareQueue declaration, String description) {
        String property = declaration.access() != DeclareQueue.Access.SHARED
                ? "exclusive-owner"
                : declaration.autoDelete() ? "auto-delete" : declaration.durable() ? null : "non-durable";
        if (property != null) {
            throw PRECONDITION_FAILED.because("invalid property '" + property + "' for " + description);
        }
    }
}
