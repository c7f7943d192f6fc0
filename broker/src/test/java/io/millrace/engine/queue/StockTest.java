package io.millrace.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.AttachError;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.effect.Effect;
import org.junit.jupiter.api.Test;

/** What a queue counts as its own, and how much that weighs. */
class StockTest {
    private final SteppedEngine engine = new SteppedEngine();

    @Test
    void recordsThatAQueueHasYetToTakeFromItsStreamCount() {
        engine.declare("s", "x-queue-type", "stream");
        engine.declare("q", "x-source-stream", "s");
        engine.publish("s", "one");
        engine.publish("s", "two");
        Effect.Delivery first = engine.get("q");
        engine.settle(first, Outcome.ACCEPT);

        assertThat(first.remaining()).isEqualTo(1);
        assertIsNotEmpty("q");
        assertThat(engine.submit(new DeleteQueue("q", false, false))).containsExactly(new Effect.Count(1, 1));
    }

    @Test
    void aQueueThatKeepsADeadLetterIsNotEmpty() {
        engine.declare("q", "x-dead-letter-exchange", "nowhere", "x-dead-letter-strategy", "at-least-once");
        engine.publish("q", "m");
        engine.settle(engine.get("q"), Outcome.REJECT);

        assertIsNotEmpty("q");
    }

    @Test
    void aDeadLetterWeighsAsMuchMoreAsItsErrorIsLong() {
        engine.declareWithDeadLetters("q");
        engine.publish("q", "m");
        Effect.Delivery delivery = engine.get("q");
        engine.submit(new AttachError(delivery.lease(), "x".repeat(4_000)));
        engine.settle(delivery, Outcome.REJECT);

        assertThat(engine.get("dead").message().weight())
                .isGreaterThan(delivery.message().weight() + 4_000);
    }

    private void assertIsNotEmpty(String queue) {
        assertThatThrownBy(() -> engine.submit(new DeleteQueue(queue, false, true)))
                .hasMessageContaining("not empty");
    }
}
