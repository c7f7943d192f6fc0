package io.millrace.protocol.amqp091;

import io.millrace.engine.command.SetPrefetch;
import java.time.Duration;

/**
 * What the server tells its clients, and the limits that it holds them to.
 *
 * @param product the server's name, and with {@code version} what clients go by to choose features
 * @param heartbeatSeconds the interval that the server proposes; the client decides
 */
public record AmqpSettings(
        String product,
        String version,
        int heartbeatSeconds,
        int maxFrameBytes,
        int maxChannels,
        int maxConnections,
        int maxMessageBytes,
        long maxTransactionBytes,
        Duration handshakeTimeout) {

    /** Clients expect RabbitMQ's reading of a plain {@code basic.qos} only from a server of that name. */
    SetPrefetch.Scope consumerPrefetchScope() {
        return product.equals("RabbitMQ") ? SetPrefetch.Scope.NEW_CONSUMERS : SetPrefetch.Scope.EACH_CONSUMER;
    }
}
