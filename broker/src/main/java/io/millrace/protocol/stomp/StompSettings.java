package io.millrace.protocol.stomp;

import java.time.Duration;
import java.util.List;

/**
 * What the server tells its clients, and the limits that it holds them to.
 *
 * @param server the product's name and version
 * @param virtualHost for clients that name none
 * @param origins the sites, beside this server's own, whose pages may open a WebSocket
 */
public record StompSettings(
        String server,
        String virtualHost,
        List<String> origins,
        int maxConnections,
        int maxMessageBytes,
        long maxTransactionBytes,
        Duration handshakeTimeout) {}
