package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.effect.Effect;
import io.millrace.message.Body;
import io.millrace.message.Envelope;
import io.millrace.message.Format;
import io.millrace.message.Message;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutboxTest {
    private static final int MIB = 1 << 20;

    /** It allows 2 MiB of deliveries. */
    private final Flow flow = new Flow(Budgets.forMachine(8 * MIB, 1L << 40, 0));

    @Test
    void aLargeBodyCountsOnceUntilItsLastHolderLetsGo() {
        Effect shared = delivery(MIB);
        List<Outbox> fanOut =
                IntStream.range(0, 100).mapToObj(client -> holding(shared)).toList();
        assertThat(flow.isMemoryLow()).isFalse();

        holding(delivery(MIB));
        fanOut.subList(1, 100).forEach(outbox -> outbox.close(new ArrayDeque<>()));
        assertThat(flow.isMemoryLow()).isTrue();
        assertThat(fanOut.get(0).heldBytes()).isGreaterThan(MIB);

        fanOut.get(0).close(new ArrayDeque<>());
        fanOut.get(0).gather(shared);
        fanOut.get(0).handOver();
        assertThat(flow.isMemoryLow()).isFalse();
    }

    private Outbox holding(Effect effect) {
        Outbox outbox = new Outbox(flow);
        outbox.gather(effect);
        outbox.handOver();
        return outbox;
    }

    private static Effect delivery(int size) {
        return new Effect.Delivery(
                1,
                "c",
                1,
                0,
                false,
                0,
                0,
                new Message(Envelope.bare(Format.NEUTRAL, new byte[0]), new Body.InMemory(new byte[size])));
    }
}
