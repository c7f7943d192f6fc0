package io.millrace.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.bench.Latencies.Kind;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class LatenciesTest {
    @Test
    void aStallCountsForEveryBatchThatItHeldBack() {
        // One second of batches at 1 ms, then one second of stall.
        Histogram confirms = samples(1000, 1000);
        confirms.recordValue(1_000_000);
        Histogram deliveries = samples(2000, 1000);
        deliveries.recordValue(1_001_000);

        var rows = Latencies.corrected(confirms, deliveries).rows();

        assertThat(rows.get(Kind.CONFIRM_UNCORRECTED).p99()).isEqualTo(1.0);
        assertThat(rows.get(Kind.CONFIRM).p90()).isBetween(795.0, 805.0);
        assertThat(rows.get(Kind.END_TO_END).p90()).isBetween(795.0, 805.0);
    }

    @Test
    void aBacklogThatHeldNoSenderBackIsNotCorrected() {
        var rows = Latencies.corrected(samples(1000, 1000), samples(5_000_000, 1000))
                .rows();

        assertThat(rows.get(Kind.END_TO_END)).isEqualTo(rows.get(Kind.END_TO_END_UNCORRECTED));
    }

    @Test
    void noSamplesGiveNoPercentiles() {
        assertThat(Latencies.corrected(new Histogram(3), new Histogram(3)).rows())
                .isEmpty();
    }

    private static Histogram samples(long micros, int count) {
        var histogram = new Histogram(3);
        histogram.recordValueWithCount(micros, count);
        return histogram;
    }
}
