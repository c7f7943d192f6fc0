package io.millrace.federation;

import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.millrace.faults.Folders;
import io.millrace.faults.Ports;
import io.millrace.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Moves messages over a link while the server that runs it is killed twice, and counts what arrives.
 *
 * <p>{@code LinkKillRun URI [COUNT]} pulls from that broker, on which it makes and deletes one queue. With {@code millrace} for the
 * URI it starts a second server, pulls from it, and then pushes to it, killing that one too.
 */
public final class LinkKillRun {
    private static final String QUEUE = "link-kill-run";

    private LinkKillRun() {}

    public static void main(String[] args) throws Exception {
        int count = args.length > 1 ? Integer.parseInt(args[1]) : 100_000;
        Path folder = Files.createTempDirectory("millrace-links-");
        Ports ports = new Ports();
        boolean passed;
        try (Broker ours = new Broker(folder.resolve("ours"), ports.take(), ports.take())) {
            if (args[0].equals("millrace")) {
                try (Broker other = new Broker(folder.resolve("other"), ports.take(), ports.take())) {
                    passed = move("pull", ours, other.uri(), ours.uri(), List.of(ours, ours, other), count, true);
                    passed &= move("push", ours, ours.uri(), other.uri(), List.of(ours, ours, other), count, true);
                }
            } else {
                passed = move("pull", ours, args[0], ours.uri(), List.of(ours, ours), count, false);
            }
        }
        Folders.delete(folder);
        System.exit(passed ? 0 : 1);
    }

    private static boolean move(
            String name, Broker ours, String from, String to, List<Broker> victims, int count, boolean exactly)
            throws Exception {
        on(to, channel -> channel.queueDeclare(QUEUE, true, false, false, null));
        on(from, channel -> {
            channel.queueDeclare(QUEUE, true, false, false, Map.of("x-queue-type", "quorum"));
            Numbers.publish(channel, "", QUEUE, 0, count);
            return true;
        });
        ours.links()
                .put(
                        name,
                        "src-uri",
                        from.equals(ours.uri()) ? "amqp://" : from,
                        "src-queue",
                        QUEUE,
                        "dest-uri",
                        to.equals(ours.uri()) ? "amqp://" : to,
                        "dest-queue",
                        QUEUE);
        for (int kill = 1; kill <= victims.size(); kill++) {
            long arrived = awaitCount(to, (long) count * kill / (victims.size() + 2));
            victims.get(kill - 1).killAndRestart();
            System.out.printf(
                    "%s: killed %s at about %,d messages%n",
                    name, victims.get(kill - 1).data.getFileName(), arrived);
        }
        awaitCount(to, count);
        await().atMost(Duration.ofMinutes(2))
                .during(Duration.ofSeconds(3))
                .until(() -> on(from, channel -> channel.messageCount(QUEUE)) == 0
                        && ours.links().status(name).path("pending").asInt(-1) == 0);
        ours.links().send("DELETE", "/api/shovels/vhost/%2F/" + name, "");
        await().atMost(Duration.ofMinutes(1)).until(() -> on(from, channel -> channel.consumerCount(QUEUE)) == 0);

        List<Integer> arrived = on(to, channel -> Numbers.drain(channel, QUEUE));
        long left = on(from, channel -> channel.queueDelete(QUEUE).getMessageCount());
        on(to, channel -> channel.queueDelete(QUEUE));
        List<Integer> distinct = arrived.stream().distinct().toList();
        int lost = count - distinct.size();
        int doubled = arrived.size() - distinct.size();
        System.out.printf(
                "%s: %,d sent, %,d lost, %,d doubled, %,d left at the source, first arrivals in order: %s%n",
                name, count, lost, doubled, left, distinct.equals(Numbers.upTo(count)));
        return lost == 0 && left == 0 && (!exactly || doubled == 0);
    }

    private static long awaitCount(String uri, long count) throws Exception {
        return on(
                uri,
                channel -> await().atMost(Duration.ofMinutes(5))
                        .pollInterval(Duration.ofMillis(5))
                        .until(() -> channel.messageCount(QUEUE), found -> found >= count));
    }

    private interface Work<T> {
        T on(Channel channel) throws Exception;
    }

    private static <T> T on(String uri, Work<T> work) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(uri);
        try (Connection connection = factory.newConnection()) {
            return work.on(connection.createChannel());
        }
    }

    private static final class Broker implements AutoCloseable {
        private final Path data;
        private final int amqpPort;
        private final int httpPort;
        private ServerProcess process;

        Broker(Path data, int amqpPort, int httpPort) throws IOException {
            this.data = data;
            this.amqpPort = amqpPort;
            this.httpPort = httpPort;
            start();
        }

        String uri() {
            return Links.uri(amqpPort);
        }

        Links links() {
            return new Links("http://127.0.0.1:" + httpPort);
        }

        void killAndRestart() throws IOException {
            close();
            start();
        }

        @Override
        public void close() {
            process.kill();
        }

        private void start() throws IOException {
            process = new ServerProcess(
                    Map.of(),
                    List.of(
                            "serve",
                            "--data=" + data,
                            "--bind=127.0.0.1",
                            "--set=amqp.port=" + amqpPort,
                            "--set=http.port=" + httpPort,
                            "--set=kafka.enabled=false",
                            "--set=aws.enabled=false",
                            "--set=stomp.enabled=false"));
            process.awaitReady();
        }
    }
}
