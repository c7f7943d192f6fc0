package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LingerTest {
    private static final long ROUND_NANOS = 1_000_000;
    private static final long ALL_CLIENTS = 5_000;
    private static final long ONE_CLIENT = 200;

    private long nowNanos;
    private final Linger linger = new Linger(new TimeSource() {
        @Override
        public long wallMillis() {
            return 0;
        }

        @Override
        public long monotonicNanos() {
            return nowNanos;
        }
    });

    @BeforeEach
    void learnHowLongRoundsTake() {
        for (int i = 0; i < 100; i++) {
            assertThat(linger.mayStart(ALL_CLIENTS)).isTrue();
            endRoundAfter(ROUND_NANOS);
        }
    }

    @Test
    void holdsUntilTheAnsweredClientsAreBack() {
        assertThat(linger.mayStart(ONE_CLIENT)).isFalse();
        assertThat(linger.mayStart(ALL_CLIENTS)).isTrue();
        assertThat(linger.remainingNanos()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void holdsForOneRoundAtMost() {
        assertThat(linger.mayStart(ONE_CLIENT)).isFalse();
        assertThat(linger.remainingNanos()).isBetween(ROUND_NANOS * 9 / 10, ROUND_NANOS);

        nowNanos += linger.remainingNanos();

        assertThat(linger.mayStart(ONE_CLIENT)).isTrue();
    }

    @Test
    void oneLongRoundDoesNotMakeItHoldForLong() {
        assertThat(linger.mayStart(ALL_CLIENTS)).isTrue();
        endRoundAfter(1_000 * ROUND_NANOS);

        assertThat(linger.mayStart(ONE_CLIENT)).isFalse();
        assertThat(linger.remainingNanos()).isLessThan(2 * ROUND_NANOS);
    }

    @Test
    void seldomHoldsForClientsThatNeverComeBackInTime() {
        int held = 0;
        for (int round = 0; round < 1_000; round++) {
            while (!linger.mayStart(ONE_CLIENT)) {
                held++;
                nowNanos += linger.remainingNanos();
            }
            endRoundAfter(ROUND_NANOS);
        }

        assertThat(held).isBetween(1, 50);
    }

    private void endRoundAfter(long nanos) {
        nowNanos += nanos;
        linger.onRoundEnd(ALL_CLIENTS);
    }
}
