package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PaceTest {
    private static final long MILLI = 1_000_000;

    private final Pace pace = new Pace();
    private long nowNanos;

    @Test
    void cheapCommandsSoonGoAllAtOnce() {
        assertThat(IntStream.range(0, 5).map(batch -> batchOf(2_000, 1_000)))
                .containsExactly(128, 256, 512, 1_024, 2_000);
    }

    @Test
    void costlyCommandsGoAFewAtATime() {
        assertThat(IntStream.range(0, 3).map(batch -> batchOf(2_000, MILLI))).containsExactly(128, 10, 10);
    }

    @Test
    void aShareThatWasEarnedLongAgoIsForgotten() {
        IntStream.range(0, 5).forEach(batch -> batchOf(2_000, 1_000));
        nowNanos += 1_000 * MILLI;

        assertThat(batchOf(2_000, MILLI)).isEqualTo(128);
    }

    private int batchOf(int waiting, long nanosEach) {
        int taken = pace.take(waiting, nowNanos);
        nowNanos += taken * nanosEach;
        pace.onBatchEnd(taken * nanosEach, nowNanos);
        return taken;
    }
}
