package io.millrace.federation;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.admin.Json;
import io.millrace.codec.MalformedException;
import io.millrace.engine.view.Parameter;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.amqp091.BasicProperties;
import io.millrace.message.selector.Selector;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a link is to do.
 *
 * @param reconnectSeconds 0 to stay down after a failure
 * @param deleteAfter a number of messages, {@link #NEVER} or {@link #QUEUE_LENGTH}
 * @param properties set on each message
 */
record Definition(
        End source,
        End destination,
        int prefetch,
        Fields consumerArguments,
        long reconnectSeconds,
        long deleteAfter,
        Fields properties,
        boolean addsForwardHeaders,
        boolean addsTimestamp) {
    static final long NEVER = Long.MAX_VALUE;
    static final long QUEUE_LENGTH = -1;

    /** A consumer's argument, and a header of what it gets. */
    static final String STREAM_OFFSET = "x-stream-offset";

    static final String QUEUE_TYPE = "x-queue-type";
    static final Value STREAM = Value.of("stream");

    private static final long MAX_BACK_OFF_SECONDS = 3_600;
    private static final int MAX_DOUBLINGS = 12;

    /** Reads the value of a dynamic shovel's parameter. Throws an {@link IllegalArgumentException} that names the fault. */
    static Definition read(JsonNode value) {
        Terms terms = new Terms(value);
        End source = end(terms, "src-");
        if (source.queue() == null
                && (source.exchange() == null || source.exchange().isEmpty())) {
            throw new IllegalArgumentException("either src-queue or src-exchange is needed");
        }
        terms.choice("ack-mode", "on-confirm", "on-publish", "no-ack");
        Definition definition = new Definition(
                source,
                end(terms, "dest-"),
                (int) terms.number(terms.either("src-prefetch-count", "prefetch-count"), 0, 65_535, 1_000),
                terms.table("src-consumer-args"),
                terms.number("reconnect-delay", 0, 86_400, 5),
                deleteAfter(terms, terms.either("src-delete-after", "delete-after")),
                properties(terms, terms.either("dest-publish-properties", "publish-properties")),
                terms.flag(terms.either("dest-add-forward-headers", "add-forward-headers")),
                terms.flag("dest-add-timestamp-header"));
        terms.requireAllRead();
        if (definition.streamStart() != null && definition.consumerArguments.get(Selector.ARGUMENT) != null) {
            throw new IllegalArgumentException(
                    "a link from a stream cannot have " + Selector.ARGUMENT + " in src-consumer-args");
        }
        return definition;
    }

    /** For a parameter that was checked when it was set. */
    static Definition of(Parameter link) {
        return read(Json.tree(link.json()));
    }

    /** The delay doubles, up to an hour, while attempts take messages and get none through. */
    long secondsBeforeRetry(int fruitlessAttempts) {
        int doublings = Math.max(0, Math.min(fruitlessAttempts - 1, MAX_DOUBLINGS));
        return Math.max(reconnectSeconds, Math.min(reconnectSeconds << doublings, MAX_BACK_OFF_SECONDS));
    }

    /** Null unless the source is said to be a stream. */
    @Nullable
    Value streamStart() {
        if (source.queue() == null) {
            return null;
        }
        Value given = consumerArguments.get(STREAM_OFFSET);
        return given == null && STREAM.equals(source.queueArguments().get(QUEUE_TYPE)) ? Value.of("next") : given;
    }

    /** Both ends move on to their next URIs together. The destination slips now and then, so that every pair gets its turn. */
    int destinationTurn(int attempt) {
        int count = destination.uris().size();
        return (attempt % count + attempt / (source.uris().size() * count)) % count;
    }

    Stream<BrokerUri> uris() {
        return Stream.concat(source.uris().stream(), destination.uris().stream());
    }

    private static End end(Terms terms, String prefix) {
        terms.choice(prefix + "protocol", "amqp091", "local");
        String queue = terms.name(prefix + "queue");
        End end = new End(
                terms.uris(prefix + "uri"),
                queue == null || queue.isEmpty() ? null : queue,
                terms.name(prefix + "exchange"),
                terms.name(prefix + "exchange-key"),
                terms.table(prefix + "queue-args"),
                terms.flag(prefix + "predeclared"));
        if (end.queue() != null && end.exchange() != null) {
            throw new IllegalArgumentException(prefix + "queue and " + prefix + "exchange exclude each other");
        }
        return end;
    }

    private static long deleteAfter(Terms terms, String key) {
        if (terms.isText(key)) {
            return terms.choice(key, "never", "queue-length").equals("never") ? NEVER : QUEUE_LENGTH;
        }
        return terms.number(key, 0, NEVER - 1, NEVER);
    }

    private static Fields properties(Terms terms, String key) {
        Fields properties = terms.table(key);
        try {
            properties.entries().forEach(BasicProperties.parse(new byte[2])::withProperty);
        } catch (MalformedException e) {
            throw new IllegalArgumentException("in " + key + ", " + e.getMessage(), e);
        }
        return properties;
    }
}
