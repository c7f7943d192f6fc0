package io.millrace.bench;

import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a workload on a target, once. Only other threads send and receive, so the calling thread is always free to
 * notice that the broker has stopped answering.
 */
final class Run {
    private static final long POLL_MILLIS = 20;

    private final Workload workload;
    private final Target target;
    private final PrintWriter progressOut;
    private final BlockingQueue<RuntimeException> failures = new LinkedBlockingQueue<>(1);

    /** Null until every client is connected, as connecting is not timed. */
    private volatile @Nullable Tally running;

    Run(Workload workload, Target target, PrintWriter progressOut) {
        this.workload = workload;
        this.target = target;
        this.progressOut = progressOut;
    }

    Report measure() throws InterruptedException {
        target.open(failures::offer);
        for (int i = 0; i < workload.receivers(); i++) {
            target.connectReceiver(i, this::receive);
        }
        List<Target.Producer> producers = IntStream.range(0, workload.senders())
                .mapToObj(target::connectSender)
                .toList();

        Window window = Window.startingAt(System.nanoTime(), workload);
        var tally = new Tally(workload, window);
        var progress = new Progress(progressOut, window);
        running = tally;
        List<Sender> senders = IntStream.range(0, workload.senders())
                .mapToObj(i -> new Sender(i, producers.get(i), workload, window, tally))
                .toList();
        List<Thread> threads = senders.stream().map(this::start).toList();
        try {
            while (!window.isOver(System.nanoTime()) || threads.stream().anyMatch(Thread::isAlive)) {
                poll(tally, progress);
                if (senders.stream()
                        .anyMatch(sender ->
                                sender.waitedNanos() > workload.timeout().toNanos())) {
                    throw new BenchException(
                            "the broker did not confirm a batch within " + Durations.format(workload.timeout()));
                }
            }
            drain(tally, progress);
            return tally.report();
        } finally {
            threads.forEach(Thread::interrupt);
        }
    }

    /** Waits for the remaining deliveries, for as long as they keep coming. */
    private void drain(Tally tally, Progress progress) throws InterruptedException {
        long awaited = Long.MAX_VALUE;
        long lastArrivalNanos = System.nanoTime();
        while (awaited > 0
                && System.nanoTime() - lastArrivalNanos < workload.timeout().toNanos()) {
            long stillAwaited = poll(tally, progress).lost();
            if (stillAwaited < awaited) {
                awaited = stillAwaited;
                lastArrivalNanos = System.nanoTime();
            }
        }
    }

    private Counts poll(Tally tally, Progress progress) throws InterruptedException {
        RuntimeException failure = failures.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
        if (failure != null) {
            throw failure;
        }
        Counts counts = tally.counts();
        progress.update(counts, System.nanoTime());
        return counts;
    }

    private boolean receive(byte[] body) {
        Tally tally = running;
        if (tally != null && tally.onDelivery(body, System.nanoTime())) {
            return true;
        }
        failures.offer(new BenchException("received a message that this run did not send, and left it unacknowledged"));
        return false;
    }

    private Thread start(Sender sender) {
        var thread = new Thread(() -> send(sender), "bench-sender");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private void send(Sender sender) {
        try {
            sender.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt(); // The run has already failed.
        } catch (RuntimeException e) {
            failures.offer(e);
        }
    }
}
