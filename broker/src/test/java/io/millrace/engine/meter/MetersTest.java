package io.millrace.engine.meter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.millrace.engine.view.Count;
import io.millrace.engine.view.Flow;
import io.millrace.engine.view.Times;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetersTest {
    private final Meters meters = new Meters();
    private final Meter host = new Meter(meters);

    @Test
    void aRateFollowsTheLastSecondsAndFallsToNothing() {
        Meter meter = new Meter(host);
        for (long millis = 0; millis < 62_000; millis += 100) {
            meters.advanceTo(millis);
            meter.add(Count.ARRIVED, millis < 30_000 ? 50 : 2);
        }
        meters.advanceTo(62_000);
        assertThat(meter.traffic().rate(Count.ARRIVED)).isEqualTo(20);
        assertThat(host.traffic().plus(meter.traffic()).rate(Count.ARRIVED)).isEqualTo(40);

        meters.advanceTo(68_000);
        assertThat(meter.traffic().rate(Count.ARRIVED)).isEqualTo(5);
        meters.advanceTo(70_000);
        assertThat(meter.traffic().rate(Count.ARRIVED)).isZero();
        assertThat(meter.traffic().total(Count.ARRIVED, Count.APPENDED)).isEqualTo(15_640);
    }

    @Test
    void itRemembersTenMinutesOfSteps() {
        for (int step = 0; step < 500; step += 2) {
            meters.advanceTo(step * Flow.STEP_MILLIS);
            host.add(Count.ARRIVED, step);
            host.add(Count.GOT_NO_ACK);
        }
        assertThat(host.flows())
                .hasSize(Flow.STEPS / 2 + 1)
                .startsWith(new Flow(378 * Flow.STEP_MILLIS, 378, 0, 1, 1, 0))
                .endsWith(new Flow(498 * Flow.STEP_MILLIS, 498, 0, 1, 1, 0));
    }

    @Test
    void onlySoManyHoldMoreThanTheirTotals() {
        List<QueueMeter> queues =
                Stream.generate(() -> new QueueMeter(host, true)).limit(20_000).toList();
        queues.forEach(queue -> queue.onArrival(0));
        assertThat(queues.stream().filter(Meter::isAwake).count()).isEqualTo(Meters.MAX_AWAKE - 1);

        meters.advanceTo(15_000);
        QueueMeter last = queues.get(queues.size() - 1);
        last.onArrival(15_000);
        assertThat(last.traffic().rate(Count.ARRIVED)).isPositive();

        meters.advanceTo(11 * 60_000);
        assertThat(queues.stream().filter(Meter::isAwake).count()).isZero();
        assertThat(last.traffic().total(Count.ARRIVED)).isEqualTo(2);
    }

    @Test
    void percentilesAreCloseAtEveryScale() {
        for (long unit : new long[] {1, 7, 1_000, 86_400_000}) {
            Sample sample = new Sample(0);
            LongStream.rangeClosed(1, 100).forEach(i -> sample.add(i * unit));
            Times times = sample.times();
            assertThat(times.meanMillis()).isEqualTo(50.5 * (double) unit);
            assertThat(times.variation()).isCloseTo(0.3267, withinPercentage(1));
            assertThat(times.p50Millis()).isCloseTo(50 * unit, withinPercentage(7));
            assertThat(times.p95Millis()).isCloseTo(95 * unit, withinPercentage(7));
            assertThat(times.p99Millis()).isCloseTo(99 * unit, withinPercentage(7));
        }
    }
}
