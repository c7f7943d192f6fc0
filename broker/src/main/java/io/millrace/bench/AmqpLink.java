package io.millrace.bench;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;

/** A connection that can be closed even while the broker is not reading from it. */
record AmqpLink(AmqpEndpoint endpoint, Connection connection, Socket socket) {
    private static final int CLOSE_MILLIS = 2000;

    static AmqpLink connect(AmqpEndpoint endpoint, String name, Duration timeout) {
        int timeoutMillis = (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
        var socket = new AtomicReference<Socket>();
        ConnectionFactory factory = endpoint.newFactory();
        factory.setAutomaticRecoveryEnabled(false);
        factory.setConnectionTimeout(timeoutMillis);
        factory.setHandshakeTimeout(timeoutMillis);
        factory.setChannelRpcTimeout(timeoutMillis);
        factory.setMaxInboundMessageBodySize(Integer.MAX_VALUE);
        factory.setThreadFactory(AmqpLink::daemon);
        factory.setSocketConfigurator(factory.getSocketConfigurator().andThen(socket::set));
        try {
            Connection connection = factory.newConnection("millrace bench " + name);
            return new AmqpLink(endpoint, connection, requireNonNull(socket.get()));
        } catch (IOException | TimeoutException | ShutdownSignalException e) {
            throw endpoint.failure("cannot connect to", e);
        }
    }

    /** Closes politely, so that acknowledgements arrive, and then cuts off whichever links have not answered. */
    static void closeAll(List<AmqpLink> links) {
        CompletableFuture<?>[] closing = links.stream()
                .map(link -> CompletableFuture.runAsync(
                        () -> link.connection.abort(CLOSE_MILLIS),
                        task -> daemon(task).start()))
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(closing)
                .completeOnTimeout(null, CLOSE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
        links.forEach(AmqpLink::cut);
    }

    Channel newChannel() throws IOException {
        return connection.openChannel().orElseThrow(() -> new IOException("no channel is free"));
    }

    private void cut() {
        try (socket) {
            socket.setSoLinger(true, 0); // Or closing a TLS socket would wait for its blocked writer.
        } catch (IOException alreadyClosed) {
            // The polite close succeeded.
        }
    }

    private static Thread daemon(Runnable task) {
        var thread = new Thread(task, "bench-amqp");
        thread.setDaemon(true);
        return thread;
    }
}
