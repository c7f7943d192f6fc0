package io.millrace.protocol.shared;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.millrace.codec.PathSegment;
import io.millrace.message.Address;
import org.jspecify.annotations.Nullable;

/**
 * One of RabbitMQ's addresses, as STOMP and AMQP 1.0 write them.
 *
 * @param name of the queue or the exchange
 * @param key the routing key or binding pattern, if the address has one
 */
public record Destination(Kind kind, String name, @Nullable String key) {
    public static final String TOPIC_EXCHANGE = "amq.topic";

    /** AMQP 0-9-1, by which any message may leave, has no room for a longer name or key. */
    public static final int MAX_NAME_BYTES = 255;

    public enum Kind {
        /** One that is made when it is first used. */
        QUEUE("/queue/"),
        EXISTING_QUEUE("/amq/queue/", "/queues/"),
        EXCHANGE("/exchange/", "/exchanges/"),
        TOPIC("/topic/"),
        TEMP_QUEUE("/temp-queue/"),
        REPLY_QUEUE("/reply-queue/");

        @SuppressWarnings("ImmutableEnumChecker")
        private final String[] prefixes;

        Kind(String... prefixes) {
            this.prefixes = prefixes;
        }
    }

    /**
     * Returns null for an address of none of these forms, such as a bare name.
     *
     * @throws IllegalArgumentException if it starts as one of them and is malformed
     */
    public static @Nullable Destination parse(String address) {
        for (Kind kind : Kind.values()) {
            for (String prefix : kind.prefixes) {
                if (address.startsWith(prefix)) {
                    return of(kind, address.substring(prefix.length()));
                }
            }
        }
        return null;
    }

    /** Where a message that is sent here goes. */
    public Address toAddress() {
        return isExchange() ? new Address(name, requireNonNullElse(key, "")) : new Address("", name);
    }

    /** A queue with such a name can be used, but only the broker makes one. */
    public static boolean isReserved(String queue) {
        return queue.startsWith("amq.");
    }

    public boolean isExchange() {
        return kind == Kind.EXCHANGE || kind == Kind.TOPIC;
    }

    private static Destination of(Kind kind, String rest) {
        if (rest.isEmpty()) {
            throw new IllegalArgumentException("the name is missing");
        }
        if (kind == Kind.TOPIC) {
            return new Destination(kind, TOPIC_EXCHANGE, unescape(rest));
        }
        int slash = kind == Kind.EXCHANGE ? rest.indexOf('/') : -1;
        return slash < 0
                ? new Destination(kind, unescape(rest), null)
                : new Destination(kind, unescape(rest.substring(0, slash)), unescape(rest.substring(slash + 1)));
    }

    private static String unescape(String segment) {
        // A percent sign that starts no escape is itself.
        String name = segment.indexOf('%') < 0
                ? segment
                : PathSegment.unescape(segment.replaceAll("%(?!\\p{XDigit}{2})", "%25"));
        if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException("a name or key is longer than " + MAX_NAME_BYTES + " bytes");
        }
        return name;
    }
}
