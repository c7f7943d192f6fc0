package io.millrace.scale;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;

/**
 * Ten times the usual size in each direction. Each step reports its time for one item, and the longest that another client
 * waited meanwhile. With {@code -Dpercent=10}, a tenth of the size, the time for one item should be no shorter.
 */
public final class BreadthRun {
    private static final int PERCENT = Integer.getInteger("percent", 100);
    private static final byte[] BODY = new byte[100];

    private final MeasuredServer server;
    private final Bystander bystander;
    private final Connection connection;
    private final Channel channel;

    private BreadthRun(MeasuredServer server, Bystander bystander) throws Exception {
        this.server = server;
        this.bystander = bystander;
        connection = server.connect();
        channel = connection.createChannel();
        channel.confirmSelect();
    }

    public static void main(String[] arguments) throws Exception {
        for (String name : arguments) {
            System.out.println("== " + name);
            try (MeasuredServer server = new MeasuredServer(Path.of("broker", "target"), 1024);
                    Bystander bystander = new Bystander(server.connect())) {
                BreadthRun run = new BreadthRun(server, bystander);
                run.warmUp();
                switch (name) {
                    case "queues" -> run.queues(1_000 * PERCENT);
                    case "bindings" -> run.bindings(1_000 * PERCENT);
                    case "connections" -> run.connections(100 * PERCENT);
                    case "unacknowledged" -> run.unacknowledged(10_000 * PERCENT);
                    case "fanout" -> run.fanOut(10 * PERCENT);
                    default ->
                        throw new IllegalArgumentException(
                                "the runs are queues, bindings, connections, unacknowledged and fanout");
                }
            }
        }
        System.exit(0);
    }

    private void warmUp() throws Exception {
        declare("warm-up");
        publish("", 20_000, number -> "warm-up");
        channel.queueDelete("warm-up");
        var unused = bystander.takeLongestMillis();
    }

    private void queues(int count) throws Exception {
        step("declare", count, () -> {
            for (int number = 0; number < count; number++) {
                channel.queueDeclareNoWait("q" + number, true, false, false, null);
            }
            expect(0, channel.messageCount("q" + (count - 1)));
        });
        step("publish one to each", count, () -> publish("", count, number -> "q" + number));
        reportHeap(count);
        Connection owner = server.connect();
        Channel owning = owner.createChannel();
        for (int number = 0; number < count; number++) {
            owning.queueDeclareNoWait("own" + number, false, true, false, null);
        }
        expect(0, owning.messageCount("own0"));
        step("close the owner of as many exclusive queues", count, owner::close);
        step("delete", count, () -> {
            for (int number = 1; number < count; number++) {
                channel.queueDeleteNoWait("q" + number, false, false);
            }
            expect(1, channel.queueDelete("q0").getMessageCount());
        });
    }

    private void bindings(int count) throws Exception {
        for (String type : List.of("direct", "topic", "headers")) {
            declare(type);
            channel.exchangeDeclare(type, type, true);
            step(type + ": bind", count, () -> {
                for (int number = 0; number < count; number++) {
                    String key = type.equals("topic") ? "*." + number + ".#" : "key." + number;
                    channel.queueBindNoWait(
                            type, type, key, type.equals("headers") ? Map.of("key", "key." + number) : null);
                }
                expect(0, channel.messageCount(type));
            });
            int messages = 10_000;
            step(
                    type + ": route a message",
                    messages,
                    () -> publish(type, messages, number -> "key." + number % count));
            expect(messages, channel.messageCount(type));
            reportHeap(count);
            step(type + ": delete the exchange", count, () -> channel.exchangeDelete(type));
        }
    }

    private void connections(int count) throws Exception {
        List<Connection> all = new ArrayList<>();
        CountDownLatch delivered = new CountDownLatch(count);
        declare("shared");
        ExecutorService dispatcher = Executors.newSingleThreadExecutor();
        step("connect and consume", count, () -> {
            for (int number = 0; number < count; number++) {
                Connection another = server.connectLightly(dispatcher);
                all.add(another);
                Channel consuming = another.createChannel();
                consuming.basicQos(1);
                consuming.basicConsume("shared", false, (tag, delivery) -> delivered.countDown(), tag -> {});
            }
        });
        step("deliver one to each", count, () -> {
            publish("", count, number -> "shared");
            delivered.await();
        });
        reportHeap(count);
        step("close", count, () -> all.forEach(Connection::abort));
        awaitWaiting("shared", count);
    }

    private void unacknowledged(int count) throws Exception {
        declare("work");
        publish("", count, number -> "work");
        Channel leaving = server.connect().createChannel();
        step("deliver", count, () -> receiveAll(leaving, count));
        reportHeap(count);
        step("close their connection", count, () -> {
            leaving.getConnection().close();
            awaitWaiting("work", count);
        });
        step("deliver again", count, () -> receiveAll(channel, count));
        step("acknowledge all at once", count, () -> {
            channel.basicAck(count, true);
            expect(0, channel.messageCount("work"));
        });
    }

    private void fanOut(int queues) throws Exception {
        int messages = 2_000;
        for (int number = 0; number < queues; number++) {
            declare("q" + number);
            channel.queueBind("q" + number, "amq.fanout", "");
        }
        step("publish, for each copy", queues * messages, () -> publish("amq.fanout", messages, number -> ""));
        reportHeap(queues * messages);
        CountDownLatch delivered = new CountDownLatch(queues * messages);
        step("deliver", queues * messages, () -> {
            for (int number = 0; number < queues; number++) {
                channel.basicConsume("q" + number, true, (tag, delivery) -> delivered.countDown(), tag -> {});
            }
            delivered.await();
        });
    }

    private static void receiveAll(Channel receiving, int count) throws Exception {
        CountDownLatch delivered = new CountDownLatch(count);
        receiving.basicConsume("work", false, (tag, delivery) -> delivered.countDown(), tag -> {});
        delivered.await();
    }

    private void declare(String queue) throws IOException {
        channel.queueDeclare(queue, true, false, false, null);
    }

    private void publish(String exchange, int count, IntFunction<String> keys) throws Exception {
        for (int number = 0; number < count; number++) {
            String key = keys.apply(number);
            var properties = new AMQP.BasicProperties.Builder()
                    .deliveryMode(2)
                    .headers(exchange.equals("headers") ? Map.of("key", key) : null)
                    .build();
            channel.basicPublish(exchange, key, properties, BODY);
        }
        channel.waitForConfirmsOrDie();
    }

    private void awaitWaiting(String queue, int count) throws Exception {
        while (channel.messageCount(queue) < count) {
            Thread.sleep(10);
        }
    }

    private static void expect(long expected, long found) {
        if (found != expected) {
            throw new IllegalStateException("expected " + expected + " messages, and found " + found);
        }
    }

    private void step(String what, int count, Step step) throws Exception {
        var unused = bystander.takeLongestMillis();
        long startNanos = System.nanoTime();
        step.run();
        double micros = (System.nanoTime() - startNanos) / 1e3 / count;
        System.out.printf(
                Locale.ROOT,
                "%s: %,d at %,.1f us each; another client waited up to %,.0f ms%n",
                what,
                count,
                micros,
                bystander.takeLongestMillis());
    }

    private void reportHeap(int count) throws Exception {
        double mebibytes = server.settledHeapMebibytes();
        System.out.printf(
                Locale.ROOT, "heap: %,.0f MiB, or %,.0f bytes for each%n", mebibytes, mebibytes * (1 << 20) / count);
    }

    private interface Step {
        void run() throws Exception;
    }
}
