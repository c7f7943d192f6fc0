package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kills a server under load. For more rounds: {@code mvn test -Dtest=KillTest -Dmillrace.kills=100}. */
class KillTest {
    private static final int ROUNDS = Integer.getInteger("millrace.kills", 3);
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final List<String> QUEUES = List.of("left", "right");
    private static final int MAX_UNCONFIRMED = 500;

    /** Messages are numbered from 0 in each round. */
    private final AtomicLong sent = new AtomicLong();

    private final AtomicLong confirmed = new AtomicLong();

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void noConfirmedMessageIsLostAndNoneInvented(@TempDir Path data) throws Exception {
        for (int round = 0; round <= ROUNDS; round++) {
            try (ServerProcess server = ServerProcess.serve(data)) {
                Connection connection = TestServer.factory(server.awaitReady()).newConnection();
                checkAndEmptyQueues(connection, round - 1);
                if (round < ROUNDS) {
                    killUnderLoad(server, connection.createChannel(), round);
                }
                connection.abort();
            }
        }
    }

    private void killUnderLoad(ServerProcess server, Channel channel, int round) throws Exception {
        sent.set(0);
        confirmed.set(0);
        channel.addConfirmListener((tag, multiple) -> confirmed.set(tag), (tag, multiple) -> {});
        channel.confirmSelect();
        CompletableFuture<Void> publisher = CompletableFuture.runAsync(() -> publishUntilCutOff(channel, round));

        // Some rounds end before their first checkpoint, and some after.
        long target = 2_000L + new SplittableRandom(round).nextInt(20_000);
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(5)).until(() -> confirmed.get() >= target);
        server.kill();
        publisher.join();
    }

    private void publishUntilCutOff(Channel channel, int round) {
        try {
            while (true) {
                channel.basicPublish("amq.fanout", "", null, body(round, sent.getAndIncrement()));
                if (sent.get() - confirmed.get() > MAX_UNCONFIRMED) {
                    channel.waitForConfirms();
                }
            }
        } catch (IOException | ShutdownSignalException killed) {
            // That is how a round ends.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Both queues must hold the same unbroken run of what was sent, from the first message past the last confirmed. */
    private void checkAndEmptyQueues(Connection connection, int round) throws Exception {
        Set<Integer> counts = new HashSet<>();
        for (String queue : QUEUES) {
            try (Channel channel = connection.createChannel()) {
                int count =
                        channel.queueDeclare(queue, true, false, false, null).getMessageCount();
                assertThat((long) count).as("round %d", round).isBetween(confirmed.get(), sent.get());
                counts.add(count);
                channel.queueBind(queue, "amq.fanout", "");

                BlockingQueue<byte[]> bodies = new LinkedBlockingQueue<>();
                channel.basicConsume(queue, true, (tag, delivery) -> bodies.add(delivery.getBody()), tag -> {});
                for (int number = 0; number < count; number++) {
                    assertThat(bodies.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                            .isEqualTo(body(round, number));
                }
            }
        }
        assertThat(counts).hasSize(1);
    }

    private static byte[] body(int round, long number) {
        SplittableRandom random = new SplittableRandom((long) round << 32 | number);
        byte[] body = new byte[8 + random.nextInt(number % 100 == 0 ? 200_000 : 1_000)];
        random.nextBytes(body);
        return body;
    }
}
