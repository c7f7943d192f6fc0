package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sim.FakeTime;
import java.util.List;
import org.junit.jupiter.api.Test;

class SteeredClockTest {
    private final FakeTime time = new FakeTime();
    private final SteeredClock clock = new SteeredClock(time, 0);
    private final long start = clock.nowMillis();

    @Test
    void downtimeCountsButTimeNeverGoesBack() {
        assertThat(start).isEqualTo(time.wallMillis());
        assertThat(new SteeredClock(time, start + 5_000).nowMillis()).isEqualTo(start + 5_000);
    }

    @Test
    void aStepForwardExpiresNothingAtOnce() {
        time.stepWallClock(3_600_000);
        time.advance(1_000);

        assertThat(clock.nowMillis()).isEqualTo(start + 1_100);
    }

    @Test
    void aStepBackFreezesNoTimer() {
        time.stepWallClock(-3_600_000);
        time.advance(1_000);

        assertThat(clock.nowMillis()).isEqualTo(start + 900);
    }

    @Test
    void itMeetsTheWallClockAgainAndStaysWithIt() {
        for (long step : List.of(700L, -700L)) {
            time.stepWallClock(step);
            for (int i = 0; i < 1_000; i++) {
                long before = clock.nowMillis();
                time.advance(13);
                assertThat(clock.nowMillis() - before).isBetween(11L, 15L);
            }
            assertThat(clock.nowMillis()).isEqualTo(time.wallMillis());
        }
    }
}
