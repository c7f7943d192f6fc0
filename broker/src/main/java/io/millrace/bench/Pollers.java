package io.millrace.bench;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The threads of receivers that ask for their messages. */
final class Pollers {
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(3);

    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private volatile boolean stopping;

    interface Poller extends AutoCloseable {
        /** Receives and acknowledges some messages, and waits no more than about a second for them. */
        void poll() throws InterruptedException;

        @Override
        default void close() {}
    }

    void start(Poller poller, Consumer<BenchException> onFailure) {
        var thread = new Thread(() -> run(poller, onFailure), "bench-receiver");
        thread.setDaemon(true);
        threads.add(thread);
        thread.start();
    }

    /** Lets each finish its poll, so that what it received is acknowledged. */
    void stop() {
        stopping = true;
        long deadline = System.nanoTime() + STOP_PATIENCE.toNanos();
        try {
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.forEach(Thread::interrupt);
    }

    private void run(Poller poller, Consumer<BenchException> onFailure) {
        try (poller) {
            while (!stopping) {
                poller.poll();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            onFailure.accept(
                    e instanceof BenchException known
                            ? known
                            : new BenchException("a receiver failed: " + e.getMessage(), e));
        }
    }
}
