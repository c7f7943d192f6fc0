package io.millrace.demo;

import io.millrace.codec.Printable;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The demo's threads, which all end together. */
final class Crew implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Crew.class);

    interface Chore {
        void run() throws IOException, InterruptedException;
    }

    private final ExecutorService threads =
            Executors.newCachedThreadPool(new DefaultThreadFactory("millrace-demo", true));

    /** Sleeps for a time like that between independent arrivals. */
    static void awaitArrival(double perSecond) throws InterruptedException {
        Thread.sleep((long) (1000 / perSecond * ThreadLocalRandom.current().nextExponential()));
    }

    /** Sleeps for a time with this median and a long tail, as real work takes. */
    static void work(long medianMillis) throws InterruptedException {
        Thread.sleep((long) (medianMillis * Math.exp(ThreadLocalRandom.current().nextGaussian(0, 0.5))));
    }

    static boolean happens(double probability) {
        return ThreadLocalRandom.current().nextDouble() < probability;
    }

    static String anyOf(List<String> choices) {
        return choices.get(ThreadLocalRandom.current().nextInt(choices.size()));
    }

    /** A visitor may delete what a chore needs, which ends only that chore. */
    void start(String name, Chore chore) {
        threads.execute(() -> {
            try {
                chore.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (IOException | RuntimeException e) {
                if (!threads.isShutdown()) {
                    LOG.warn("The demo's {} has stopped: {}", name, Printable.of(e.toString()));
                }
            }
        });
    }

    @Override
    public void close() {
        threads.shutdownNow();
        try {
            threads.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
