package io.millrace.codec.regex;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.sim.FuzzInput;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class NamePatternFuzzTest {
    /** A lookahead runs backward on an automaton of its own, and so checks the plain run. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void aPatternIsRefusedOrFoundWhereItsLookaheadIs(byte[] input) {
        String[] parts = FuzzInput.text(input).split(" ", 2);
        String name = parts[parts.length - 1];
        NamePattern plain;
        NamePattern ahead;
        try {
            plain = NamePattern.of(parts[0]);
            ahead = NamePattern.of("(?=" + parts[0] + ")");
        } catch (IllegalArgumentException e) {
            assertThat(e.getMessage()).containsAnyOf(", at character ", "longer than", "5000 parts");
            return;
        }
        assertThat(ahead.isFoundIn(name)).isEqualTo(plain.isFoundIn(name));
    }

    static Stream<byte[]> seeds() {
        return FuzzInput.seeds(
                "^(?!amq\\.)(a|b+?){1,3}\\b$ abb", "(?i)[^\\d[:upper:]é-ü]*(?<=\\x41)\\z A", "(?P<n>\\w.)?\\B 😀");
    }
}
