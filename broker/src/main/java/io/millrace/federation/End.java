package io.millrace.federation;

import io.millrace.message.Fields;
import io.millrace.protocol.amqp091.AmqpClient;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The source or the destination of a link: a queue, or else an exchange and a key. What a destination leaves out is taken from
 * each message.
 *
 * @param uris tried in turn
 * @param queueArguments for a queue that has to be made
 * @param isPredeclared whether a missing queue is waited for, and not made
 */
record End(
        List<BrokerUri> uris,
        @Nullable String queue,
        @Nullable String exchange,
        @Nullable String key,
        Fields queueArguments,
        boolean isPredeclared) {
    BrokerUri uri(int attempt) {
        return uris.get(attempt % uris.size());
    }

    /** Gives the number of its messages. */
    CompletableFuture<Long> findQueue(AmqpClient client, Fields argumentsIfMissing) {
        String name = Objects.requireNonNull(queue);
        if (!isPredeclared) {
            return client.ensureQueue(name, argumentsIfMissing);
        }
        return client.inspectQueue(name).thenApply(count -> {
            if (count == AmqpClient.ABSENT) {
                throw new IllegalStateException("it has no queue '" + name + "'");
            }
            return count;
        });
    }

    /** Its parts by RabbitMQ's names, without their prefix. */
    Map<String, String> describe(int attempt) {
        Map<String, String> parts = new LinkedHashMap<>();
        parts.put("uri", uri(attempt).toString());
        parts.put("protocol", "amqp091");
        parts.put("queue", queue);
        parts.put("exchange", exchange);
        parts.put("exchange-key", key);
        parts.values().removeIf(Objects::isNull);
        return parts;
    }
}
