package io.millrace.scale;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

/** Measures the figures at scale that docs/performance.md gives. It takes minutes, and is no part of the build. */
public final class ScaleRun {
    private static final Map<String, Object> QUORUM = Map.of("x-queue-type", "quorum");

    private final MeasuredServer server;

    private ScaleRun(MeasuredServer server) {
        this.server = server;
    }

    public static void main(String[] arguments) throws Exception {
        for (String name : arguments) {
            try (MeasuredServer server =
                    new MeasuredServer(Path.of("broker", "target"), name.equals("leases") ? 1024 : 256)) {
                ScaleRun run = new ScaleRun(server);
                switch (name) {
                    case "backlog" -> run.backlog(Integer.getInteger("messages", 20_000_000));
                    case "straggler" -> run.straggler();
                    case "leases" -> run.leases();
                    default -> throw new IllegalArgumentException("the runs are backlog, straggler and leases");
                }
            }
        }
        System.exit(0);
    }

    private void backlog(int count) throws Exception {
        try (Connection connection = server.connect()) {
            passThrough(connection, "warm-up", 2_000_000, 100);
            report("through an empty queue", passThrough(connection, "empty", 2_000_000, 100), "messages/s");
            report("filling", publish(connection, "backlog", count, 100), "messages/s");
        }
        report("data folder", (double) server.dataMebibytes(), "MiB");
        report("ready after kill -9", server.killAndRestart(), "s");
        try (Connection connection = server.connect()) {
            report("waiting", (double) connection.createChannel().messageCount("backlog"), "messages");
            report("draining", consume(connection, "backlog", count).join(), "messages/s");
        }
    }

    private void straggler() throws Exception {
        try (Connection connection = server.connect()) {
            publish(connection, "work", 1, 100);
            connection.createChannel().basicGet("work", false);
            // A backlog first, so that much of what passes has been in segments.
            publish(connection, "work", 200_000, 10_000);
            consume(connection, "work", 200_000).join();
            passThrough(connection, "work", 2_000_000, 1_000);
            Thread.sleep(30_000);
            report(
                    "data folder 30 s after 4 GB passed an unacknowledged delivery",
                    (double) server.dataMebibytes(),
                    "MiB");
        }
    }

    private void leases() throws Exception {
        int queues = 100_000;
        CountDownLatch delivered = new CountDownLatch(10 * queues);
        Connection connection = server.connect();
        Channel channel = connection.createChannel();
        for (int queue = 0; queue < queues; queue++) {
            channel.queueDeclareNoWait("q" + queue, true, false, false, QUORUM);
            channel.queueBindNoWait("q" + queue, "amq.direct", "q" + queue, null);
        }
        for (int round = 0; round < 10; round++) {
            for (int queue = 0; queue < queues; queue++) {
                channel.basicPublish("amq.direct", "q" + queue, MessageProperties.PERSISTENT_BASIC, new byte[100]);
            }
        }
        List<Thread> consumers = IntStream.range(0, 50)
                .mapToObj(first -> new Thread(() -> subscribe(connection, first, 50, queues, delivered)))
                .toList();
        channel.messageCount("q0");
        consumers.forEach(Thread::start);
        delivered.await();
        Thread.sleep(12_000);
        report("longest pause of the engine by a checkpoint", server.largestLogged("at most (\\d+) us") / 1000, "ms");
        report("longest pause by the collector", server.largestLogged("Pause .* ([\\d.]+)ms"), "ms");
        report("largest heap after a collection", server.largestLogged("Pause .*->(\\d+)M"), "MiB");
        report("ready after kill -9", server.killAndRestart(), "s");
    }

    private static void subscribe(Connection connection, int first, int step, int queues, CountDownLatch delivered) {
        try {
            Channel channel = connection.createChannel();
            for (int queue = first; queue < queues; queue += step) {
                channel.basicConsume("q" + queue, false, (tag, delivery) -> delivered.countDown(), tag -> {});
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private double passThrough(Connection publisher, String queue, int count, int size) throws Exception {
        try (Connection consumer = server.connect()) {
            CompletableFuture<Double> rate = consume(consumer, queue, count);
            publish(publisher, queue, count, size);
            return rate.join();
        }
    }

    private static double publish(Connection connection, String queue, int count, int size) throws Exception {
        long startNanos = System.nanoTime();
        try (Channel channel = connection.createChannel()) {
            channel.queueDeclare(queue, true, false, false, QUORUM);
            channel.confirmSelect();
            for (int number = 0; number < count; number++) {
                channel.basicPublish(
                        "",
                        queue,
                        MessageProperties.PERSISTENT_BASIC,
                        ByteBuffer.allocate(size).putInt(number).array());
            }
            channel.waitForConfirmsOrDie();
        }
        return count * 1e9 / (System.nanoTime() - startNanos);
    }

    /** Completes with the rate once all have come, and fails if one comes out of order. */
    private static CompletableFuture<Double> consume(Connection connection, String queue, int count)
            throws IOException {
        CompletableFuture<Double> rate = new CompletableFuture<>();
        Channel channel = connection.createChannel();
        channel.queueDeclare(queue, true, false, false, QUORUM);
        channel.basicQos(1000);
        channel.addShutdownListener(rate::completeExceptionally);
        long startNanos = System.nanoTime();
        channel.basicConsume(
                queue,
                false,
                (tag, delivery) -> {
                    long seen = delivery.getEnvelope().getDeliveryTag();
                    if (ByteBuffer.wrap(delivery.getBody()).getInt() != seen - 1) {
                        rate.completeExceptionally(
                                new IllegalStateException("delivery " + seen + " is the wrong message"));
                    }
                    if (seen % 100 == 0 || seen == count) {
                        channel.basicAck(seen, true);
                    }
                    if (seen == count) {
                        channel.basicCancel(tag);
                        rate.complete(count * 1e9 / (System.nanoTime() - startNanos));
                    }
                },
                tag -> {});
        return rate;
    }

    static void report(String what, double figure, String unit) {
        System.out.printf(Locale.ROOT, "%s: %,.1f %s%n", what, figure, unit);
    }
}
