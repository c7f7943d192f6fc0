package io.millrace.message.selector;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.codec.MalformedException;
import io.millrace.sim.FuzzInput;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class SelectorFuzzTest {
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void anyTextIsRefusedOrNeverHoldsTogetherWithItsOpposite(byte[] input) {
        String text = FuzzInput.text(input);
        boolean holds;
        try {
            holds = Selector.parse(text).matches(SelectorTest.MESSAGE);
        } catch (MalformedException e) {
            assertThat(e).hasMessageStartingWith("invalid selector: ");
            return;
        }
        try {
            assertThat(holds && Selector.parse("NOT (" + text + ")").matches(SelectorTest.MESSAGE))
                    .isFalse();
        } catch (MalformedException e) {
            assertThat(e.getMessage()).containsAnyOf("longer than", "deeper than", "operators");
        }
    }

    static Stream<byte[]> seeds() {
        return FuzzInput.seeds(
                "NOT (n * -2 + 0x1f % 3 >= half / 1.5e1 OR flag = FALSE) AND digits NOT BETWEEN 1L AND .5",
                "\"odd-name\" LIKE 'it''s _!%%' ESCAPE '!' AND color NOT IN ('a', 'b') OR table IS NOT NULL",
                "JMSPriority <> JMSTimestamp AND JMSMessageID = JMSType");
    }
}
