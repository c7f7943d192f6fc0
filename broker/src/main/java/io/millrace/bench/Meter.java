package io.millrace.bench;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** The rate and latency of one kind of event, confirms or deliveries, recorded from many threads. */
final class Meter {
    private final Recorder latencyMicros = new Recorder(3);
    private final LongAdder inWindow = new LongAdder();

    /** An event after the window has closed adds nothing to the rate, but its latency counts: it may be the worst. */
    void record(Window window, long dueNanos, long nowNanos, long messages) {
        if (window.isWarm(nowNanos)) {
            latencyMicros.recordValueWithCount(TimeUnit.NANOSECONDS.toMicros(nowNanos - dueNanos), messages);
            if (!window.isOver(nowNanos)) {
                inWindow.add(messages);
            }
        }
    }

    double perSecond(Duration window) {
        return inWindow.sum() * 1e9 / window.toNanos();
    }

    Histogram takeLatencyMicros() {
        return latencyMicros.getIntervalHistogram();
    }
}
