package io.millrace.scale;

import static org.awaitility.Awaitility.await;

import jakarta.jms.BytesMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.apache.qpid.jms.JmsConnectionFactory;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Persistent messages through Qpid JMS, against any broker of AMQP 1.0. It fails unless every confirmed message arrives. */
@CommandLine.Command(name = "JmsLoad", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class JmsLoad implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Option(names = "--url")
    private String url = "amqp://127.0.0.1:5672";

    @Option(names = "--queues", description = "Each has one consumer, with automatic acknowledgement.")
    private int queues = 1;

    @Option(names = "--producers", description = "Each has a connection. They are spread over the queues.")
    private int producers = 1;

    @Option(
            names = "--window",
            description = "Unconfirmed messages for each producer. With 1, a send blocks, as JMS's does by default.")
    private int window = 1;

    @Option(names = "--size", description = "Of a body, in bytes.")
    private int size = 100;

    @Option(names = "--warm-up", description = "Seconds that are not counted.")
    private int warmUpSeconds = 20;

    @Option(names = "--seconds")
    private int seconds = 15;

    @Option(names = "--pid", description = "The broker's process, to report its CPU time.")
    private long pid;

    private final LongAdder sent = new LongAdder();
    private final LongAdder confirmed = new LongAdder();
    private final LongAdder received = new LongAdder();
    private final CompletableFuture<Boolean> failure = new CompletableFuture<>();
    private volatile boolean stopping;

    private record Sample(long nanos, long confirmed, long received, long brokerNanos, long toolNanos) {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new JmsLoad()).execute(args));
    }

    @Override
    public Integer call() throws Exception {
        String prefix = "load-" + UUID.randomUUID() + "-";
        for (int i = 0; i < queues; i++) {
            Session session = connect().createSession();
            session.createConsumer(session.createQueue(prefix + i)).setMessageListener(message -> received.increment());
        }
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < producers; i++) {
            Session session = connect().createSession();
            MessageProducer producer = session.createProducer(session.createQueue(prefix + i % queues));
            threads.add(new Thread(() -> produce(session, producer)));
        }
        threads.forEach(Thread::start);

        Sample first = sampleAfter(warmUpSeconds);
        Sample last = sampleAfter(seconds);
        stopping = true;
        for (Thread thread : threads) {
            thread.join();
        }
        await().atMost(PATIENCE)
                .until(() -> failure.getNow(false) || (confirmed.sum() == sent.sum() && received.sum() == sent.sum()));
        report(first, last);
        return 0;
    }

    private Connection connect() throws JMSException {
        Connection connection = new JmsConnectionFactory("guest", "guest", url).createConnection();
        connection.setExceptionListener(failure::completeExceptionally);
        connection.start();
        return connection;
    }

    private void produce(Session session, MessageProducer producer) {
        byte[] body = new byte[size];
        Semaphore room = new Semaphore(window);
        CompletionListener listener = new CompletionListener() {
            @Override
            public void onCompletion(Message message) {
                confirmed.increment();
                room.release();
            }

            @Override
            public void onException(Message message, Exception cause) {
                failure.completeExceptionally(cause);
                room.release();
            }
        };
        try {
            while (!stopping) {
                BytesMessage message = session.createBytesMessage();
                message.writeBytes(body);
                sent.increment();
                if (window == 1) {
                    producer.send(message);
                    confirmed.increment();
                } else {
                    room.acquireUninterruptibly();
                    producer.send(message, listener);
                }
            }
        } catch (JMSException e) {
            failure.completeExceptionally(e);
        }
    }

    /** It throws as soon as a client has failed. */
    private Sample sampleAfter(int waitSeconds) {
        failure.copy().completeOnTimeout(false, waitSeconds, TimeUnit.SECONDS).join();
        return new Sample(
                System.nanoTime(),
                confirmed.sum(),
                received.sum(),
                cpuNanos(pid),
                cpuNanos(ProcessHandle.current().pid()));
    }

    private static long cpuNanos(long process) {
        return ProcessHandle.of(process)
                .flatMap(handle -> handle.info().totalCpuDuration())
                .orElse(Duration.ZERO)
                .toNanos();
    }

    /** The rate is the lesser of confirmed and received. */
    private static void report(Sample first, Sample last) {
        double count = Math.min(last.confirmed() - first.confirmed(), last.received() - first.received());
        System.out.printf(
                Locale.ROOT,
                "%.0f messages/s; CPU for each: broker %.1f us, this tool %.1f us%n",
                count * 1e9 / (last.nanos() - first.nanos()),
                (last.brokerNanos() - first.brokerNanos()) / count / 1e3,
                (last.toolNanos() - first.toolNanos()) / count / 1e3);
    }
}
