package io.millrace.faults;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A thread that keeps a job going on one channel. It prefers its home node, and takes any when that one is lost. */
final class Client {
    /** What a client does with its channel. */
    interface Job {
        /** Returns once it is no longer wanted, and throws if the channel is lost. */
        void work(Channel channel, int node, BooleanSupplier wanted)
                throws IOException, InterruptedException, TimeoutException;
    }

    private static final Duration RETRY_DELAY = Duration.ofMillis(200);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(60);
    private static final int CONNECT_TIMEOUT_MILLIS = 4_000;
    private static final int CALL_TIMEOUT_MILLIS = 30_000;

    private final int slot;
    private final Supplier<List<Member>> nodes;
    private final Job job;
    private final Violations violations;
    private final Thread thread;
    private final AtomicLong losses = new AtomicLong();

    /** Null between connections. */
    private volatile Member node;

    private volatile boolean goingHome;
    private volatile boolean stopping;

    /** Clients with consecutive slots are at home on different nodes. */
    Client(int slot, Supplier<List<Member>> nodes, Job job, Violations violations) {
        this.slot = slot;
        this.nodes = nodes;
        this.job = job;
        this.violations = violations;
        thread = new Thread(this::run, "client-" + slot);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((failed, e) -> violations.add(Rule.UNFINISHED, "a client failed: " + e));
        thread.start();
    }

    static Connection connect(Member member) throws IOException, TimeoutException {
        ConnectionFactory factory = member.factory();
        factory.setConnectionTimeout(CONNECT_TIMEOUT_MILLIS);
        factory.setHandshakeTimeout(CONNECT_TIMEOUT_MILLIS);
        factory.setChannelRpcTimeout(CALL_TIMEOUT_MILLIS);
        factory.setExceptionHandler(new ForgivingExceptionHandler() {
            @Override
            public void handleUnexpectedConnectionDriverException(Connection connection, Throwable cause) {
                // Broken connections are the order of the day, and are counted instead of logged.
            }
        });
        return factory.newConnection();
    }

    Optional<Member> node() {
        return Optional.ofNullable(node);
    }

    long lostConnections() {
        return losses.get();
    }

    /** Has it reconnect unless it is at home, and returns whether it is. */
    boolean sendHome() {
        Member current = node;
        boolean home = pick(slot).equals(current);
        if (current != null && !home) {
            goingHome = true;
        }
        return home && !goingHome;
    }

    void stop() {
        stopping = true;
    }

    void awaitStopped() {
        Poll.until(thread.getName() + " to stop", STOP_PATIENCE, () -> !thread.isAlive());
    }

    private void run() {
        for (int choice = slot; !stopping; ) {
            goingHome = false;
            if (visit(pick(choice))) {
                choice = slot;
            } else {
                choice = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
                Poll.sleep(RETRY_DELAY);
            }
        }
    }

    /** Returns whether it left of its own accord. */
    private boolean visit(Member member) {
        Connection connection;
        try {
            connection = connect(member);
        } catch (IOException | TimeoutException | ShutdownSignalException notServing) {
            return false;
        }
        try {
            Channel channel = connection.createChannel();
            channel.addShutdownListener(this::checkNotRefused);
            node = member;
            job.work(channel, member.id(), () -> !stopping && !goingHome);
            return true;
        } catch (IOException | TimeoutException | ShutdownSignalException lost) {
            losses.incrementAndGet();
            return false;
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts a client", e);
        } finally {
            node = null;
            connection.abort(CONNECT_TIMEOUT_MILLIS);
        }
    }

    private void checkNotRefused(ShutdownSignalException signal) {
        if (!signal.isHardError() && !signal.isInitiatedByApplication()) {
            violations.add(Rule.REFUSED, signal.getMessage());
        }
    }

    private Member pick(int choice) {
        List<Member> members = nodes.get();
        return members.get(choice % members.size());
    }
}
