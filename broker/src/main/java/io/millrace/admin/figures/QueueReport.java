package io.millrace.admin.figures;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.millrace.engine.view.Count;
import io.millrace.engine.view.Depth;
import io.millrace.engine.view.QueueFigures;
import io.millrace.engine.view.Times;
import io.millrace.engine.view.Traffic;
import io.millrace.engine.view.Workforce;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue's figures, as the API gives them. */
public record QueueReport(
        String vhost,
        String name,
        long ready,
        long unacknowledged,
        long delayed,
        long bytes,
        @JsonSetter(nulls = Nulls.SET) @Nullable Long oldestMillis,
        boolean paused,
        long consumers,
        long workers,
        @JsonSetter(nulls = Nulls.SET) @Nullable Double utilization,
        Rates rates,

        @JsonProperty("wait") @JsonSetter(nulls = Nulls.SET) @Nullable
        Durations waiting,

        @JsonSetter(nulls = Nulls.SET) @Nullable Durations service) {

    public record Page(long total, List<QueueReport> items) {}

    public record Rates(double arrived, double delivered, double completed, double returned, double deadLettered) {
        static Rates of(QueueFigures queue) {
            Traffic source = queue.source();
            Traffic own = queue.traffic();
            return of(source == null ? own.rate(Count.ARRIVED) : source.rate(Count.APPENDED), own);
        }

        static Rates of(double arrived, Traffic traffic) {
            return new Rates(
                    arrived,
                    traffic.rate(Count.DELIVERED, Count.DELIVERED_NO_ACK, Count.GOT, Count.GOT_NO_ACK),
                    traffic.rate(Count.ACKED, Count.DELIVERED_NO_ACK, Count.GOT_NO_ACK),
                    traffic.rate(Count.RETURNED),
                    traffic.rate(Count.DEAD_LETTERED));
        }
    }

    public record Durations(long samples, double meanMillis, long p50Millis, long p95Millis, long p99Millis) {
        static @Nullable Durations of(@Nullable Times times) {
            return times == null
                    ? null
                    : new Durations(
                            times.samples(),
                            times.meanMillis(),
                            times.p50Millis(),
                            times.p95Millis(),
                            times.p99Millis());
        }
    }

    static QueueReport of(String vhost, QueueFigures queue) {
        Depth depth = queue.depth();
        Workforce workforce = queue.workforce();
        return new QueueReport(
                vhost,
                queue.name(),
                depth.ready(),
                depth.unacknowledged(),
                depth.delayed(),
                depth.bytes(),
                queue.oldestMillis(),
                queue.paused(),
                depth.consumers(),
                workforce.workers(),
                workforce.workers() == 0 ? null : workforce.busy() / (double) workforce.workers(),
                Rates.of(queue),
                Durations.of(queue.waiting()),
                Durations.of(queue.service()));
    }
}
