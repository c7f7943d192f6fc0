package io.millrace.bench;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/**
 * A run's latencies, with coordinated omission allowed for: a sender that waits on a stalled broker takes one slow
 * sample, where a steady flow of users would have taken many.
 *
 * @param method how it was allowed for, in words
 * @param rows percentiles by the name of what was measured; a row without samples is left out
 */
record Latencies(String method, Map<Kind, Percentiles> rows) {
    enum Kind {
        CONFIRM("confirm", "confirm"),
        END_TO_END("end to end", "endToEnd"),
        CONFIRM_UNCORRECTED("confirm, uncorrected", "confirmUncorrected"),
        END_TO_END_UNCORRECTED("end to end, uncorrected", "endToEndUncorrected");

        final String label;
        final String jsonName;

        Kind(String label, String jsonName) {
            this.label = label;
            this.jsonName = jsonName;
        }
    }

    /** In milliseconds. */
    record Percentiles(double p50, double p90, double p99, double p999, double max) {
        static Percentiles of(Histogram micros) {
            return new Percentiles(
                    micros.getValueAtPercentile(50) / 1e3,
                    micros.getValueAtPercentile(90) / 1e3,
                    micros.getValueAtPercentile(99) / 1e3,
                    micros.getValueAtPercentile(99.9) / 1e3,
                    micros.getMaxValue() / 1e3);
        }
    }

    /** For samples that were timed from a schedule, and so omit nothing. */
    static Latencies scheduled(Histogram confirmMicros, Histogram deliveryMicros) {
        return of(
                "Latency counts from the time at which each message was due to be sent.",
                Map.of(Kind.CONFIRM, confirmMicros, Kind.END_TO_END, deliveryMicros));
    }

    /**
     * For senders that ran flat out, whose usual pace is one batch in the median confirm time. A slow confirm adds the
     * batches that it held back. A slow delivery adds none, since no sender waited for it.
     */
    static Latencies corrected(Histogram confirmMicros, Histogram deliveryMicros) {
        long paceMicros = confirmMicros.getValueAtPercentile(50);
        Histogram confirms = confirmMicros.copyCorrectedForCoordinatedOmission(paceMicros);
        Histogram heldBack = confirms.copy();
        heldBack.subtract(confirmMicros);

        Histogram deliveries = deliveryMicros.copy();
        if (deliveryMicros.getTotalCount() > 0) {
            long usualMicros = deliveryMicros.getValueAtPercentile(50);
            for (HistogramIterationValue held : heldBack.recordedValues()) {
                long waitMicros = held.getValueIteratedTo() - paceMicros;
                deliveries.recordValueWithCount(waitMicros + usualMicros, held.getCountAtValueIteratedTo());
            }
        }
        return of(
                String.format(
                        Locale.ROOT,
                        "Latency is corrected for the batches that slow confirms held back, at one each %.2f ms.",
                        paceMicros / 1e3),
                Map.of(
                        Kind.CONFIRM, confirms,
                        Kind.END_TO_END, deliveries,
                        Kind.CONFIRM_UNCORRECTED, confirmMicros,
                        Kind.END_TO_END_UNCORRECTED, deliveryMicros));
    }

    private static Latencies of(String method, Map<Kind, Histogram> histograms) {
        var rows = new EnumMap<Kind, Percentiles>(Kind.class);
        histograms.forEach((kind, micros) -> {
            if (micros.getTotalCount() > 0) {
                rows.put(kind, Percentiles.of(micros));
            }
        });
        return new Latencies(method, rows);
    }
}
