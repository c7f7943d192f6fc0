package io.millrace.scale;

import static io.millrace.protocol.stomp.StompClient.frame;
import static io.millrace.scale.ScaleRun.report;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.MessageProperties;
import io.millrace.server.TestServer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * Sends ten messages of 16 MiB to 100 queues of a server with a heap of 256 MiB, and fails if they ever take 500 MiB of disk,
 * or if 100 consumers cannot all be in the middle of one at the same time. The consumers speak STOMP, since a client of AMQP
 * would hold each body whole.
 */
public final class LargeFanOutRun {
    private static final int QUEUES = 100;
    private static final int MESSAGES = 10;
    private static final int BODY_BYTES = 16 << 20;
    private static final int MAX_DISK_MEBIBYTES = 500;
    private static final int PATIENCE_SECONDS = 600;

    private final MeasuredServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicLong peakMebibytes = new AtomicLong();
    private final long[] checksums = IntStream.range(0, MESSAGES)
            .mapToLong(number -> {
                CRC32C sum = new CRC32C();
                sum.update(body(number));
                return sum.getValue();
            })
            .toArray();

    private LargeFanOutRun(MeasuredServer server) {
        this.server = server;
    }

    public static void main(String[] arguments) throws Exception {
        for (String name : arguments) {
            try (MeasuredServer server = new MeasuredServer(Path.of("broker", "target"), 256)) {
                LargeFanOutRun run = new LargeFanOutRun(server);
                try {
                    run.run(name);
                } finally {
                    run.threads.shutdownNow();
                }
            }
        }
        System.exit(0);
    }

    private void run(String name) throws Exception {
        try (Connection connection = server.connect()) {
            Channel channel = connection.createChannel();
            for (int queue = 0; queue < QUEUES; queue++) {
                channel.queueDeclare("q" + queue, true, false, false, null);
                channel.queueBind("q" + queue, "amq.fanout", "");
            }
        }
        threads.execute(this::watchDisk);
        switch (name) {
            case "backlog" -> backlog();
            case "live" -> live();
            case "laggards" -> laggards();
            default -> throw new IllegalArgumentException("the runs are backlog, live and laggards");
        }
        report("largest data folder", (double) peakMebibytes.get(), "MiB");
        report("largest heap after a collection", server.largestLogged("Pause .*->(\\d+)M"), "MiB");
        report("largest resident memory", server.largestResidentMebibytes(), "MiB");
        require(peakMebibytes.get() < MAX_DISK_MEBIBYTES, "the data folder grew too large");
    }

    /** The messages wait on disk, through a crash. */
    private void backlog() throws Exception {
        publish();
        report("ready after kill -9", server.killAndRestart(), "s");
        report("data folder with all messages waiting", (double) server.dataMebibytes(), "MiB");
        finish(subscribe(0, QUEUES, new CountDownLatch(QUEUES)));
    }

    /** The consumers are there first, and none reads beyond its first bytes until all ten messages are confirmed. */
    private void live() throws Exception {
        CountDownLatch gate = new CountDownLatch(QUEUES + 1);
        List<Future<?>> consumers = subscribe(0, QUEUES, gate);
        publish();
        gate.countDown();
        finish(consumers);
    }

    /** Most queues are emptied, so that checkpoints rewrite the files for the rest. */
    private void laggards() throws Exception {
        publish();
        finish(subscribe(10, QUEUES, new CountDownLatch(QUEUES - 10)));
        Thread.sleep(30_000);
        report("data folder with ten queues left", (double) server.dataMebibytes(), "MiB");
        finish(subscribe(0, 10, new CountDownLatch(10)));
    }

    private void publish() throws Exception {
        long startNanos = System.nanoTime();
        try (Connection connection = server.connect()) {
            AtomicInteger blocks = new AtomicInteger();
            connection.addBlockedListener(reason -> blocks.incrementAndGet(), () -> {});
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            for (int number = 0; number < MESSAGES; number++) {
                channel.basicPublish("amq.fanout", "", MessageProperties.PERSISTENT_BASIC, body(number));
            }
            channel.waitForConfirmsOrDie(PATIENCE_SECONDS * 1000L);
            require(blocks.get() == 0, "the publisher was blocked");
        }
        report("all confirmed", (System.nanoTime() - startNanos) / 1e9, "s");
    }

    private List<Future<?>> subscribe(int from, int to, CountDownLatch gate) throws IOException {
        List<Future<?>> consumers = new ArrayList<>();
        for (int queue = from; queue < to; queue++) {
            Socket socket = new Socket(TestServer.address(), server.stompPort());
            socket.setSoTimeout(PATIENCE_SECONDS * 1000);
            send(
                    socket,
                    frame("CONNECT", "", "accept-version:1.2")
                            + frame(
                                    "SUBSCRIBE",
                                    "",
                                    "id:s",
                                    "ack:client",
                                    "destination:/amq/queue/q" + queue,
                                    "receipt:r"));
            InputStream in = new BufferedInputStream(socket.getInputStream());
            header(in, "receipt-id");
            consumers.add(threads.submit(() -> {
                try (socket) {
                    consume(socket, in, gate);
                    return true;
                }
            }));
        }
        return consumers;
    }

    private void consume(Socket socket, InputStream in, CountDownLatch gate) throws Exception {
        byte[] part = new byte[64 << 10];
        for (int number = 0; number < MESSAGES; number++) {
            String ack = header(in, "ack");
            CRC32C sum = new CRC32C();
            for (int read = 0; read < BODY_BYTES; read += part.length) {
                require(in.readNBytes(part, 0, part.length) == part.length, "a body was cut short");
                sum.update(part);
                if (number == 0 && read == 0) {
                    gate.countDown();
                    require(gate.await(PATIENCE_SECONDS, TimeUnit.SECONDS), "not all consumers were served at once");
                }
            }
            require(sum.getValue() == checksums[number], "a body was damaged or out of order");
            send(socket, frame("ACK", "", "id:" + ack));
        }
        send(socket, frame("DISCONNECT", "", "receipt:r"));
        header(in, "receipt-id");
    }

    private static void finish(List<Future<?>> consumers) throws Exception {
        long startNanos = System.nanoTime();
        for (Future<?> consumer : consumers) {
            consumer.get();
        }
        report(consumers.size() + " consumers have all", (System.nanoTime() - startNanos) / 1e9, "s");
    }

    /** Reads to the end of the next head that has this header, and returns its value. */
    private static String header(InputStream in, String name) throws IOException {
        StringBuilder text = new StringBuilder();
        String start = "\n" + name + ":";
        while (text.indexOf(start) < 0 || text.indexOf("\n\n", text.indexOf(start)) < 0) {
            int next = in.read();
            require(next >= 0, "the server hung up");
            text.append((char) next);
        }
        int from = text.indexOf(start) + start.length();
        return text.substring(from, text.indexOf("\n", from));
    }

    private void watchDisk() {
        while (!Thread.currentThread().isInterrupted()) {
            try {
                peakMebibytes.accumulateAndGet(server.dataMebibytes(), Math::max);
            } catch (IOException | UncheckedIOException e) {
                continue;
            } // A file was deleted during the walk.
            LockSupport.parkNanos(50_000_000);
        }
    }

    private static void send(Socket socket, String frames) throws IOException {
        socket.getOutputStream().write(frames.getBytes(UTF_8));
    }

    private static byte[] body(int number) {
        byte[] body = new byte[BODY_BYTES];
        new Random(number).nextBytes(body);
        return body;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException(otherwise);
        }
    }
}
