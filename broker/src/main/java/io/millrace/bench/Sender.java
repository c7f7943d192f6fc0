package io.millrace.bench;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Sends one batch after another, each once the last is answered and, at a fixed rate, once it is due. */
final class Sender {
    private static final int UNSENT_SAMPLES = 1000;

    private final int index;
    private final Target.Producer producer;
    private final Workload workload;
    private final Window window;
    private final Tally tally;
    private final byte[] filler;
    private long sequence;
    private volatile @Nullable Long waitingSinceNanos;

    Sender(int index, Target.Producer producer, Workload workload, Window window, Tally tally) {
        this.index = index;
        this.producer = producer;
        this.workload = workload;
        this.window = window;
        this.tally = tally;
        this.filler = new byte[workload.messageBytes()];
        ThreadLocalRandom.current().nextBytes(filler);
    }

    void run() throws InterruptedException {
        Integer rate = workload.rate();
        if (rate == null) {
            for (long now = System.nanoTime(); !window.isOver(now); now = System.nanoTime()) {
                sendBatch(now);
            }
            return;
        }
        while (!window.isOver(dueNanos(rate)) && !window.isOver(System.nanoTime())) {
            sleepUntil(dueNanos(rate));
            sendBatch(dueNanos(rate));
        }
        recordUnsent(rate);
    }

    /** How long the batch in flight has gone unanswered. Any thread may ask. */
    long waitedNanos() {
        Long since = waitingSinceNanos;
        return since == null ? 0 : System.nanoTime() - since;
    }

    private void sendBatch(long dueNanos) throws InterruptedException {
        int count = workload.batch().draw();
        Stamp first = tally.stamp(index, sequence, dueNanos);
        var batch = new ArrayList<byte[]>(count);
        for (int i = 0; i < count; i++) {
            batch.add(tally.stamp(index, sequence++, dueNanos).onCopyOf(filler));
        }
        waitingSinceNanos = System.nanoTime();
        BitSet nacked = producer.send(batch);
        waitingSinceNanos = null;
        tally.onAnswers(first, count, nacked, System.nanoTime());
    }

    /** The senders take turns on one schedule, so that they do not all start at the same instant. */
    private long dueNanos(int rate) {
        return window.startNanos() + (long) ((sequence * workload.senders() + index) * 1e9 / rate);
    }

    /** Without this, a stall that outlasts the run would count as one slow batch. */
    private void recordUnsent(int rate) {
        long nowNanos = System.nanoTime();
        double slots = (window.endNanos() - window.startNanos()) / 1e9 * rate;
        long scheduled = (long) Math.ceil((slots - index) / workload.senders());
        long step = Math.max(1, (scheduled - sequence) / UNSENT_SAMPLES);
        for (; !window.isOver(dueNanos(rate)) && sequence < scheduled; sequence += step) {
            tally.onUnsent(dueNanos(rate), nowNanos, Math.min(step, scheduled - sequence));
        }
    }

    /** On Java 17 {@code Thread.sleep} rounds to milliseconds, which would show as latency. */
    private static void sleepUntil(long dueNanos) throws InterruptedException {
        for (long left = dueNanos - System.nanoTime(); left > 0; left = dueNanos - System.nanoTime()) {
            LockSupport.parkNanos(left);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
    }
}
