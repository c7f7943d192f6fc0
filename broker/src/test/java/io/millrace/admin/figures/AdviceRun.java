package io.millrace.admin.figures;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import io.millrace.admin.Json;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Checks the advice against real AMQP consumers. Each {@link Shop} runs on several queues at once, with the same messages
 * and different numbers of consumers, which keep their own account of the waits. Arguments: an empty folder, and the seconds.
 */
public final class AdviceRun {
    private static final long SERVICE_NANOS = 400_000_000;

    /** The queues of a shop have up to this many consumers more than can just keep up. */
    private static final int RANGE = 6;

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();

    private interface Io {
        void run() throws IOException;
    }

    /** One queue. Only the run's thread uses it. */
    private final class Trial {
        final Shop shop;
        final String queue;
        final Channel channel;
        final SplittableRandom random = new SplittableRandom(1);
        long begun;
        long waitedNanos;

        Trial(Shop shop, int consumers, Connection connection) throws IOException {
            this.shop = shop;
            this.channel = connection.createChannel();
            this.queue = channel.queueDeclare(nameOf(shop, consumers), true, false, false, null)
                    .getQueue();
            channel.basicQos(shop.prefetch());
            for (int i = 0; i < consumers; i++) {
                Desk desk = new Desk(this);
                channel.basicConsume(queue, (tag, delivery) -> at(0, () -> desk.take(delivery)), tag -> {});
            }
        }

        void sendFrom(long nanos) {
            at(nanos - System.nanoTime(), () -> {
                ByteBuffer body = ByteBuffer.allocate(16).putLong(System.nanoTime());
                channel.basicPublish(
                        "",
                        queue,
                        null,
                        body.putLong(Math.round(shop.service(random) * SERVICE_NANOS))
                                .array());
                sendFrom(nanos + Math.round(shop.gap(random) * SERVICE_NANOS));
            });
        }

        double meanWait() {
            return (double) waitedNanos / (double) begun / SERVICE_NANOS;
        }
    }

    /** A consumer, whose work is to let the time pass that each message names. */
    private final class Desk {
        final Trial trial;
        final ArrayDeque<Delivery> buffer = new ArrayDeque<>();
        int busy;

        Desk(Trial trial) {
            this.trial = trial;
        }

        void take(Delivery delivery) {
            buffer.add(delivery);
            begin();
        }

        void begin() {
            while (busy < trial.shop.workers() && !buffer.isEmpty()) {
                Delivery delivery = buffer.remove();
                ByteBuffer body = ByteBuffer.wrap(delivery.getBody());
                busy++;
                trial.begun++;
                trial.waitedNanos += System.nanoTime() - body.getLong();
                at(body.getLong(), () -> {
                    trial.channel.basicAck(delivery.getEnvelope().getDeliveryTag(), false);
                    busy--;
                    begin();
                });
            }
        }
    }

    private AdviceRun() {}

    public static void main(String[] args) throws Exception {
        boolean passed;
        try (TestServer server = new TestServer(Path.of(args[0]))) {
            passed = new AdviceRun().run(server, Long.parseLong(args[1]));
        }
        System.out.println(passed ? "Passed." : "Failed.");
        System.exit(passed ? 0 : 1);
    }

    private boolean run(TestServer server, long seconds) throws Exception {
        List<NavigableMap<Integer, Trial>> shops = new ArrayList<>();
        for (Shop shop : Shop.ALL) {
            Connection connection = server.connect();
            NavigableMap<Integer, Trial> trials = new TreeMap<>();
            int fewest = (int) (shop.load() / shop.workers()) + 1;
            for (int consumers = fewest; consumers <= fewest + RANGE / shop.workers(); consumers++) {
                trials.put(consumers, new Trial(shop, consumers, connection));
            }
            shops.add(trials);
        }
        shops.forEach(trials -> trials.values().forEach(trial -> trial.sendFrom(System.nanoTime())));
        Thread.sleep(seconds * 1000);
        boolean passed = true;
        for (NavigableMap<Integer, Trial> trials : shops) {
            passed &= judge(new Api(server), trials);
        }
        thread.shutdownNow();
        return passed;
    }

    /** It asks for advice on each queue that is 50% to 90% utilized. */
    private boolean judge(Api api, NavigableMap<Integer, Trial> trials) throws Exception {
        Shop shop = trials.firstEntry().getValue().shop;
        int fewest = thread.submit(() -> trials.entrySet().stream()
                        .filter(trial -> trial.getValue().meanWait() <= shop.target())
                        .mapToInt(trial -> trial.getKey())
                        .findFirst()
                        .orElse(-1))
                .get();
        StringBuilder line = new StringBuilder(shop + ": the fewest are " + fewest + "; advised");
        boolean passed = fewest > 0;
        for (int consumers : trials.keySet()) {
            long percent = shop.utilizationPercent(consumers);
            if (percent >= 50 && percent <= 90) {
                String path = "/api/queues/%2F/" + nameOf(shop, consumers) + "/advice?wait_millis="
                        + Math.round(shop.target() * SERVICE_NANOS / 1e6);
                Advice advice = Json.read(api.get(path).body().getBytes(UTF_8), Advice.class)
                        .orElseThrow();
                int advised = requireNonNull(advice.consumersNeeded());
                line.append(" ").append(advised).append(" (at ").append(percent).append("%)");
                passed &= Math.abs(advised - fewest) <= 1;
            }
        }
        System.out.println(line);
        return passed;
    }

    private void at(long delayNanos, Io work) {
        var unused = thread.schedule(
                () -> {
                    try {
                        work.run();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                delayNanos,
                NANOSECONDS);
    }

    private static String nameOf(Shop shop, int consumers) {
        return "shop-" + Shop.ALL.indexOf(shop) + "-" + consumers;
    }
}
