package io.millrace.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class SliceTest {
    @Test
    void aSlowLookUpEndsItsSlice() {
        List<List<String>> slice = Slice.take(List.of("on the disk", "next"), key -> {
            for (long startNanos = System.nanoTime(); System.nanoTime() - startNanos < 3_000_000; ) {
                Thread.onSpinWait();
            }
            return List.of(key);
        });

        assertThat(slice).containsExactly(List.of("on the disk"));
    }

    @Test
    void soDoesOneThatFindsMuch() {
        assertThat(Slice.take(List.of("a", "b"), key -> Collections.nCopies(500, key)))
                .hasSize(1);
    }
}
