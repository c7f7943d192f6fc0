package io.millrace.faults;

import java.io.Closeable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Numbered messages along one lane, from a sender to a quick and a slow receiver. Each client connects to another node every few
 * seconds, and after any failure.
 */
final class Flow {
    private static final int BATCH = 10;
    private static final Duration BETWEEN_BATCHES = Duration.ofMillis(200);
    private static final Duration SLOW_READ = Duration.ofMillis(300);
    private static final Duration DRAIN_BOUND = Duration.ofMinutes(3);
    private static final String PADDING = " " + "x".repeat(500);

    private final Lane lane;
    private final Stage stage;
    private final RoaringBitmap confirmed = new RoaringBitmap();
    private final RoaringBitmap received = new RoaringBitmap();
    private final LongAdder connections = new LongAdder();
    private final LongAdder failures = new LongAdder();
    private final Thread sender;
    private volatile Throwable lastFailure;
    private volatile boolean sending = true;
    private volatile boolean receiving = true;
    private int next;

    Flow(Lane lane, Stage stage) {
        this.lane = lane;
        this.stage = stage;
        sender = churn(() -> sending, lane::sender, this::sendBatch);
        churn(() -> receiving, lane::receiver, receiver -> receiver.receive(this::note));
        churn(() -> sending, lane::receiver, receiver -> receiver.receive(this::noteSlowly));
    }

    synchronized int confirmedCount() {
        return confirmed.getCardinality();
    }

    /** Stops sending, and checks that all that was confirmed arrives. */
    void drain() {
        sending = false;
        Poll.until(this + " to stop sending", DRAIN_BOUND, () -> !sender.isAlive());
        if (!Poll.within(DRAIN_BOUND, () -> missing().isEmpty())) {
            stage.violations()
                    .add(
                            Rule.LOST,
                            this + " lacks " + missing().getCardinality() + " messages, from number "
                                    + missing().first());
        }
        receiving = false;
        stage.say(this + ": " + confirmedCount() + " messages confirmed, over " + connections + " connections of which "
                + failures + " failed");
    }

    @Override
    public String toString() {
        return lane.getClass().getSimpleName();
    }

    String lastFailure() {
        return String.valueOf(lastFailure);
    }

    private void sendBatch(Lane.Sender open) throws Exception {
        int first = take();
        open.send(IntStream.range(first, first + BATCH)
                .mapToObj(number -> number + PADDING)
                .toList());
        synchronized (this) {
            confirmed.add((long) first, (long) first + BATCH);
        }
        Poll.sleep(BETWEEN_BATCHES);
    }

    private synchronized int take() {
        next += BATCH;
        return next - BATCH;
    }

    private synchronized void note(String text) {
        if (!text.matches("\\d{1,9}" + PADDING)) {
            stage.violations().add(Rule.CORRUPTED, this + " gave " + text);
        } else if (Integer.parseInt(text, 0, text.indexOf(' '), 10) >= next) {
            stage.violations().add(Rule.INVENTED, this + " gave " + text);
        } else {
            received.add(Integer.parseInt(text, 0, text.indexOf(' '), 10));
        }
    }

    private void noteSlowly(String text) {
        note(text);
        Poll.sleep(SLOW_READ);
    }

    private synchronized RoaringBitmap missing() {
        return RoaringBitmap.andNot(confirmed, received);
    }

    private <C extends Closeable> Thread churn(BooleanSupplier goesOn, Opener<C> opener, Turn<C> turn) {
        Thread thread = new Thread(() -> {
            while (goesOn.getAsBoolean()) {
                visit(goesOn, opener, turn);
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private <C extends Closeable> void visit(BooleanSupplier goesOn, Opener<C> opener, Turn<C> turn) {
        List<Member> nodes = stage.cluster().members();
        Duration stay = Duration.ofMillis(ThreadLocalRandom.current().nextInt(1_000, 15_000));
        connections.increment();
        try (C client = opener.open(nodes.get(ThreadLocalRandom.current().nextInt(nodes.size())))) {
            long startNanos = System.nanoTime();
            while (goesOn.getAsBoolean() && Poll.since(startNanos).compareTo(stay) < 0) {
                turn.take(client);
            }
        } catch (Exception | AssertionError e) {
            failures.increment();
            lastFailure = e;
            Poll.sleep(Duration.ofMillis(500));
        }
    }

    private interface Opener<C> {
        C open(Member node) throws Exception;
    }

    private interface Turn<C> {
        void take(C client) throws Exception;
    }
}
