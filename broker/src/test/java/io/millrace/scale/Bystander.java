package io.millrace.scale;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A client with a queue of its own, which sends and fetches a message every few milliseconds, and notes how long it takes. */
final class Bystander implements AutoCloseable {
    private final Connection connection;
    private final AtomicLong longestNanos = new AtomicLong();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Channel channel;
    private final String queue;
    private volatile Exception failure;

    Bystander(Connection connection) throws IOException {
        this.connection = connection;
        channel = connection.createChannel();
        channel.confirmSelect();
        queue = channel.queueDeclare().getQueue();
        var unused = thread.scheduleWithFixedDelay(this::roundTrip, 0, 5, TimeUnit.MILLISECONDS);
    }

    /** Since the last call, with the trip that is under way. */
    double takeLongestMillis() throws Exception {
        thread.submit(this::roundTrip).get();
        if (failure != null) {
            throw failure;
        }
        return longestNanos.getAndSet(0) / 1e6;
    }

    @Override
    public void close() {
        thread.shutdownNow();
        connection.abort();
    }

    private void roundTrip() {
        try {
            long startNanos = System.nanoTime();
            channel.basicPublish("", queue, null, new byte[100]);
            channel.waitForConfirmsOrDie();
            requireNonNull(channel.basicGet(queue, true), "the bystander's message");
            longestNanos.accumulateAndGet(System.nanoTime() - startNanos, Math::max);
        } catch (IOException | InterruptedException | RuntimeException e) {
            failure = e;
        }
    }
}
