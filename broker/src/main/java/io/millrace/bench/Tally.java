package io.millrace.bench;

import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** All that a run's senders and receivers record. */
final class Tally {
    private final int runId = ThreadLocalRandom.current().nextInt();
    private final Meter confirms = new Meter();
    private final Meter deliveries = new Meter();
    private final AtomicLong unsent = new AtomicLong();
    private final List<Audit> audits;
    private final Workload workload;
    private final Window window;

    Tally(Workload workload, Window window) {
        this.workload = workload;
        this.window = window;
        this.audits = Stream.generate(Audit::new).limit(workload.senders()).toList();
    }

    Stamp stamp(int sender, long sequence, long dueNanos) {
        return new Stamp(runId, sender, sequence, dueNanos);
    }

    void onAnswers(Stamp first, int count, BitSet nacked, long nowNanos) {
        if (nacked.cardinality() < count) {
            confirms.record(window, first.dueNanos(), nowNanos, count - nacked.cardinality());
        }
        audits.get(first.sender()).onAnswers(first.sequence(), count, nacked);
    }

    /** Returns false for a message that this run did not send. */
    boolean onDelivery(byte[] body, long nowNanos) {
        Stamp stamp = Stamp.read(body);
        if (stamp == null || stamp.runId() != runId || body.length != workload.messageBytes()) {
            return false;
        }
        if (audits.get(stamp.sender()).onDelivery(stamp.sequence())) {
            deliveries.record(window, stamp.dueNanos(), nowNanos, 1);
        }
        return true;
    }

    /** Counts the wait so far of messages that were due but had not been sent when the window closed. */
    void onUnsent(long dueNanos, long nowNanos, long messages) {
        confirms.record(window, dueNanos, nowNanos, messages);
        deliveries.record(window, dueNanos, nowNanos, messages);
        unsent.addAndGet(messages);
    }

    Counts counts() {
        return audits.stream().map(Audit::counts).reduce(Counts.NONE, Counts::plus);
    }

    Report report() {
        return new Report(
                workload,
                confirms.perSecond(workload.duration()),
                deliveries.perSecond(workload.duration()),
                counts(),
                unsent.get(),
                workload.rate() == null
                        ? Latencies.corrected(confirms.takeLatencyMicros(), deliveries.takeLatencyMicros())
                        : Latencies.scheduled(confirms.takeLatencyMicros(), deliveries.takeLatencyMicros()));
    }
}
