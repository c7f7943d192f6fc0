package io.millrace.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Commit;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeduplicationTest {
    private final SteppedEngine engine = new SteppedEngine();

    @Test
    void anIdCountsForExactlyItsWindowWhicheverGenerationHoldsIt() {
        engine.declare("q", "x-dedup-window", 100);
        engine.publish("q", "a", "x-dedup-id", "a");
        engine.pass(90);
        engine.publish("q", "b", "x-dedup-id", "b");
        engine.pass(9);
        engine.reload();

        assertThat(engine.publish("q", "a early", "x-dedup-id", "a")).isTrue();
        engine.pass(1);
        engine.publish("q", "a again", "x-dedup-id", "a");
        engine.pass(89);
        engine.publish("q", "b early", "x-dedup-id", "b");
        engine.pass(1);
        engine.publish("q", "b again", "x-dedup-id", "b");

        assertThat(engine.drain("q")).containsExactly("a", "b", "a again", "b again");
        engine.pass(200);
        assertThat(engine.isAtRest()).isTrue();
    }

    @Test
    void aFullQueueConfirmsARepeatAndForgetsWhatItRefused() {
        engine.declare("q", "x-dedup-window", 100, "x-max-length", 1, "x-overflow", "reject-publish");
        engine.publish("q", "a", "x-dedup-id", "a");

        assertThat(engine.publish("q", "a", "x-dedup-id", "a")).isTrue();
        engine.submit(new Commit(List.of(engine.message("q", "a", "x-dedup-id", "a"))));
        assertThat(engine.publish("q", "b", "x-dedup-id", "b")).isFalse();
        assertThat(engine.drain("q")).containsExactly("a");
        engine.publish("q", "b", "x-dedup-id", "b");
        assertThat(engine.drain("q")).containsExactly("b");
    }

    @Test
    void messagesWithoutAnIdAndDeadLettersAreNeverRepeats() {
        engine.declare("q", "x-dedup-window", 100, "x-dead-letter-exchange", "");
        engine.publish("q", "plain");
        engine.publish("q", "plain");
        assertThat(engine.drain("q")).hasSize(2);

        engine.publish("q", "a", "x-dedup-id", "a");
        engine.settle(engine.get("q"), Outcome.REJECT);
        assertThat(engine.drain("q")).containsExactly("a");
    }

    @Test
    void aNewQueueOfTheSameNameRemembersNothing() {
        engine.declare("q", "x-dedup-window", 100);
        engine.publish("q", "a", "x-dedup-id", "a");
        engine.reload();
        engine.submit(new DeleteQueue("q", false, false));
        engine.declare("q", "x-dedup-window", 100);
        engine.publish("q", "a", "x-dedup-id", "a");

        assertThat(engine.drain("q")).containsExactly("a");
    }
}
