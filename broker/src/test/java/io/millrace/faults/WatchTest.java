package io.millrace.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class WatchTest {
    private final AtomicLong nanos = new AtomicLong();
    private final ConfirmMeter one = new ConfirmMeter(nanos::get);
    private final ConfirmMeter other = new ConfirmMeter(nanos::get);

    @Test
    void aPublisherThatStallsIsNotHiddenByOneThatGoesOn() {
        other.confirmed(1);
        Watch watch = new Watch(List.of(), List.of(one, other));
        for (int step = 0; step < 5; step++) {
            nanos.addAndGet(10);
            one.confirmed(1);
        }

        assertThat(watch.allWereConfirmed()).isFalse();
        assertThat(watch.longestPause()).isEqualTo(Duration.ofNanos(50));
    }

    @Test
    void theLongestPauseSinceTheWatchBeganIsRemembered() {
        nanos.addAndGet(1_000);
        one.confirmed(1);
        Watch watch = new Watch(List.of(), List.of(one));
        nanos.addAndGet(70);
        one.confirmed(2);
        nanos.addAndGet(10);
        one.confirmed(3);

        assertThat(watch.allWereConfirmed()).isTrue();
        assertThat(watch.confirms()).isEqualTo(5);
        assertThat(watch.longestPause()).isEqualTo(Duration.ofNanos(70));
    }
}
