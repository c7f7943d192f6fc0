package io.millrace.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class AnswerRoomTest {
    private static final int MIB = 1 << 20;

    private final AtomicLong free = new AtomicLong(2 * MIB);
    private final AnswerRoom first = new AnswerRoom(free);
    private final AnswerRoom second = new AnswerRoom(free);

    @Test
    void ofTwoAnswersThatFillTheMemoryOneGetsThrough() {
        first.takeOrDrop(MIB);
        second.takeOrDrop(MIB);

        assertThatThrownBy(() -> first.takeOrDrop(1)).isInstanceOf(HttpRefusal.class);
        second.takeOrDrop(MIB);

        first.hold(0);
        second.hold(0);
        assertThat(free).hasValue(2 * MIB);
    }

    @Test
    void withoutRoomNoMessageIsTakenButASmallAnswerIsGiven() {
        first.takeOrDrop(3 * MIB);

        assertThatThrownBy(second::requireSome).isInstanceOf(HttpRefusal.class);
        assertThat(second.take(100)).isTrue();
        assertThat(second.take(MIB)).isFalse();
    }
}
