package io.millrace.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.message.Address;
import io.millrace.message.Envelope;
import org.junit.jupiter.api.Test;

class PrioritiesTest {
    private final SteppedEngine engine = new SteppedEngine();

    @Test
    void eachLevelLeavesAShareToThoseBelow() {
        engine.declare("q", "x-max-priority", 9, "x-priority-share", 2);
        publish("00" + "555" + "99999999");
        engine.reload();

        assertThat(String.join("", engine.drain("q"))).isEqualTo("9959959909950");
    }

    @Test
    void overflowMayDropTheLowestLevelFirst() {
        engine.declareWithDeadLetters("q", "x-max-priority", 9, "x-max-length", 2, "x-overflow", "drop-lowest");
        publish("91507");

        assertThat(engine.drain("dead")).containsExactly("1", "0", "5");
        assertThat(engine.drain("q")).containsExactly("9", "7");
    }

    private void publish(String priorities) {
        priorities
                .chars()
                .map(digit -> digit - '0')
                .forEach(priority -> engine.submit(
                        engine.message(new Address("", "q"), priority, Envelope.NO_TTL, String.valueOf(priority))));
    }
}
