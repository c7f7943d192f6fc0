package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sim.FakeTime;
import java.util.List;
import org.junit.jupiter.api.Test;

class SteeredClockTest {
    private final FakeTime time = new FakeTime();
    private final SteeredClock clock = new SteeredClock(time);
    private final long start = clock.nowMillis(0);

    @Test
    void downtimeCountsButTimeNeverGoesBack() {
        assertThat(start).isEqualTo(time.wallMillis());
        assertThat(clock.nowMillis(start + 5_000)).isEqualTo(start + 5_000);
    }

    @Test
    void aStepForwardExpiresNothingAtOnce() {
        time.stepWallClock(3_600_000);
        time.advance(1_000);

        assertThat(clock.nowMillis(0)).isEqualTo(start + 1_100);
    }

    @Test
    void aStepBackFreezesNoTimer() {
        time.stepWallClock(-3_600_000);
        time.advance(1_000);

        assertThat(clock.nowMillis(0)).isEqualTo(start + 900);
    }

    @Test
    void itMeetsTheWallClockAgainAndStaysWithIt() {
        for (long step : List.of(700L, -700L)) {
            time.stepWallClock(step);
            for (int i = 0; i < 1_000; i++) {
                long before = clock.nowMillis(0);
                time.advance(13);
                assertThat(clock.nowMillis(0) - before).isBetween(11L, 15L);
            }
            assertThat(clock.nowMillis(0)).isEqualTo(time.wallMillis());
        }
    }
}
