package io.millrace.scale;

import static io.millrace.scale.ScaleRun.report;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import io.millrace.cli.QueueCommand;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import picocli.CommandLine;

/**
 * Runs delays, ordered groups, deduplication and redrive at scale, in a heap of 256 MiB, and fails if a promise is broken. It
 * takes minutes, and is no part of the build. {@code -Dpercent=10} runs a tenth of the size.
 */
public final class QueueScaleRun {
    private static final int MILLION = 10_000 * Integer.getInteger("percent", 100);
    private static final String QUEUE = "q";
    private static final Map<String, Object> ORDERED = Map.of("x-ordered-groups", true);

    private final MeasuredServer server;
    private Connection connection;

    private QueueScaleRun(MeasuredServer server) throws Exception {
        this.server = server;
        this.connection = server.connect();
    }

    public static void main(String[] arguments) {
        try {
            for (String name : arguments) {
                run(name);
            }
        } catch (Exception e) {
            e.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private static void run(String name) throws Exception {
        try (MeasuredServer server = new MeasuredServer(Path.of("broker", "target"), 256)) {
            QueueScaleRun run = new QueueScaleRun(server);
            switch (name) {
                case "delays" -> run.delays(10 * MILLION);
                case "groups" -> run.groups(MILLION);
                case "stuck" -> run.stuck(MILLION);
                case "ids" -> run.ids(10 * MILLION);
                case "redrive" -> run.redrive(MILLION);
                default -> throw new IllegalArgumentException("the runs are delays, groups, stuck, ids and redrive");
            }
            run.reportMemory();
        }
    }

    /** The times are in no order, which is the worst case for the disk. They start well after the restart should be over. */
    private void delays(int count) throws Exception {
        long firstMillis = System.currentTimeMillis() + Long.getLong("leadMillis", 40_000 + count / 25);
        SplittableRandom random = new SplittableRandom(1);
        declare(QUEUE, Map.of());
        publish(QUEUE, count, number -> Map.of("x-deliver-at", firstMillis + random.nextInt(count / 50)));
        restart();
        require(System.currentTimeMillis() < firstMillis, "messages fell due before the restart; raise -DleadMillis");

        BitSet seen = new BitSet();
        LongSummaryStatistics lateness = new LongSummaryStatistics();
        consume(1, count, delivery -> {
            lateness.accept(System.currentTimeMillis()
                    - (Long) delivery.getProperties().getHeaders().get("x-deliver-at"));
            require(lateness.getMin() >= 0, "a message came early");
            require(!seen.get(number(delivery)), "a message came twice");
            seen.set(number(delivery));
            return true;
        });
        report("least lateness", (double) lateness.getMin(), "ms");
        report("greatest lateness", (double) lateness.getMax(), "ms");
    }

    /** Three messages in each group, for four consumers that return one delivery in a hundred. */
    private void groups(int groups) throws Exception {
        declare(QUEUE, ORDERED);
        publish(QUEUE, 3 * groups, number -> Map.of("x-group-id", "group-" + number % groups));
        restart();

        byte[] accepted = new byte[groups];
        double rate = consume(4, 3 * groups, delivery -> {
            int group = number(delivery) % groups;
            require(number(delivery) / groups == accepted[group], "a group's order was broken");
            boolean accepts = delivery.getEnvelope().getDeliveryTag() % 100 != 0;
            accepted[group] += (byte) (accepts ? 1 : 0);
            return accepts;
        });
        report("served in order", rate, "messages/s");
    }

    private void stuck(int count) throws Exception {
        declare(QUEUE, ORDERED);
        publish(QUEUE, count + 1, number -> Map.of("x-group-id", "stuck"));
        restart();
        Channel channel = connection.createChannel();
        require(channel.basicGet(QUEUE, false) != null, "the first message is missing");

        long[] nanos = new long[1_000];
        for (int round = 0; round < nanos.length; round++) {
            long startNanos = System.nanoTime();
            channel.basicPublish("", QUEUE, properties(Map.of("x-group-id", "next")), new byte[0]);
            require(channel.basicGet(QUEUE, true).getBody().length == 0, "a message passed the stuck one");
            nanos[round] = System.nanoTime() - startNanos;
        }
        Arrays.sort(nanos);
        report("still behind the stuck message", (double) channel.messageCount(QUEUE), "messages");
        report("median from publish to delivery for the next group", nanos[nanos.length / 2] / 1e6, "ms");
    }

    /** The queue keeps no message, so that the table holds nothing but its ids. */
    private void ids(int count) throws Exception {

        declare(QUEUE, Map.of("x-dedup-window", 86_400_000, "x-max-length", 0));
        IntFunction<Map<String, Object>> id = number -> Map.of("x-dedup-id", new UUID(number, number).toString());
        publish(QUEUE, count, id);
        Thread.sleep(15_000);
        restart();
        report("table for each id", (double) server.bytesIn("shards/0/table") / count, "bytes");

        Channel channel = connection.createChannel();
        AtomicInteger delivered = new AtomicInteger();
        channel.basicConsume(QUEUE, true, (tag, delivery) -> delivered.incrementAndGet(), tag -> {});
        publish(QUEUE, count / 10 + 1, number -> id.apply(10 * number));
        await().until(() -> delivered.get() > 0);
        require(delivered.get() == 1, "a repeat was delivered");
    }

    private void redrive(int count) throws Exception {
        declare(QUEUE, Map.of());
        declare("dead", Map.of());
        publish("dead", count, number -> Map.of());
        restart();

        long startNanos = System.nanoTime();
        new CommandLine(new QueueCommand()).execute("redrive", "dead", "--to", QUEUE, "--url", server.httpUrl());
        Channel channel = connection.createChannel();
        await().forever().until(() -> channel.messageCount(QUEUE) == count);
        report("moving", count * 1e9 / (System.nanoTime() - startNanos), "messages/s");

        AtomicInteger next = new AtomicInteger();
        consume(1, count, delivery -> {
            require(number(delivery) == next.getAndIncrement(), "the order was broken");
            return true;
        });
    }

    private void declare(String queue, Map<String, Object> arguments) throws Exception {
        try (Channel channel = connection.createChannel()) {
            channel.queueDeclare(queue, true, false, false, arguments);
        }
    }

    /** Each has a body of 100 bytes, which starts with its number. */
    private void publish(String queue, int count, IntFunction<Map<String, Object>> headers) throws Exception {
        long startNanos = System.nanoTime();
        try (Channel channel = connection.createChannel()) {
            channel.confirmSelect();
            for (int number = 0; number < count; number++) {
                channel.basicPublish(
                        "",
                        queue,
                        properties(headers.apply(number)),
                        ByteBuffer.allocate(100).putInt(number).array());
            }
            channel.waitForConfirmsOrDie();
        }
        report("publishing " + count, count * 1e9 / (System.nanoTime() - startNanos), "messages/s");
    }

    /** Returns the rate, once the check has accepted this many. It sees one delivery at a time; what it declines is returned. */
    private double consume(int consumers, int count, Predicate<Delivery> check) throws Exception {
        CompletableFuture<Long> endNanos = new CompletableFuture<>();
        AtomicInteger accepted = new AtomicInteger();
        long startNanos = System.nanoTime();
        for (int consumer = 0; consumer < consumers; consumer++) {
            Channel channel = connection.createChannel();
            channel.basicQos(1_000);
            channel.addShutdownListener(endNanos::completeExceptionally);
            channel.basicConsume(
                    QUEUE,
                    false,
                    (tag, delivery) -> {
                        long deliveryTag = delivery.getEnvelope().getDeliveryTag();
                        if (passes(check, delivery, endNanos)) {
                            channel.basicAck(deliveryTag, false);
                            if (accepted.incrementAndGet() == count) {
                                endNanos.complete(System.nanoTime());
                            }
                        } else {
                            channel.basicReject(deliveryTag, true);
                        }
                    },
                    tag -> {});
        }
        return count * 1e9 / (endNanos.join() - startNanos);
    }

    private synchronized boolean passes(Predicate<Delivery> check, Delivery delivery, CompletableFuture<?> end) {
        try {
            return check.test(delivery);
        } catch (IllegalStateException broken) {
            end.completeExceptionally(broken);
            return false;
        }
    }

    private void restart() throws Exception {
        connection.close();
        reportMemory();
        report("ready after kill -9", server.killAndRestart(), "s");
        report("heap in use after the restart", server.settledHeapMebibytes(), "MiB");
        connection = server.connect();
    }

    private void reportMemory() throws IOException {
        report("largest heap after a collection", server.largestLogged("Pause .*->(\\d+)M"), "MiB");
        report("largest resident memory", server.largestResidentMebibytes(), "MiB");
    }

    private static AMQP.BasicProperties properties(Map<String, Object> headers) {
        return new AMQP.BasicProperties.Builder().headers(headers).build();
    }

    private static int number(Delivery delivery) {
        return ByteBuffer.wrap(delivery.getBody()).getInt();
    }

    private static void require(boolean fact, String otherwise) {
        if (!fact) {
            throw new IllegalStateException(otherwise);
        }
    }
}
