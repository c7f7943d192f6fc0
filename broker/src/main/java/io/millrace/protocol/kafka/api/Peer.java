package io.millrace.protocol.kafka.api;

import io.millrace.node.Caller;
import io.millrace.node.Node;
import io.netty.buffer.ByteBufAllocator;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;

/**
 * One connection, as handlers see it.
 *
 * @param listener the name of the listener that took it
 * @param closed completes on its event loop
 */
public record Peer(
        KafkaSettings settings,
        Node node,
        Caller caller,
        String listener,
        InetSocketAddress address,
        InetSocketAddress localAddress,
        ByteBufAllocator allocator,
        CompletableFuture<?> closed) {}
