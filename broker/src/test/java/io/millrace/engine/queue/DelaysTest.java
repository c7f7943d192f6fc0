package io.millrace.engine.queue;

import static io.millrace.engine.queue.SteppedEngine.header;
import static io.millrace.engine.queue.SteppedEngine.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.CloseSession;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.message.Address;
import io.millrace.message.Delay;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class DelaysTest {
    private final SteppedEngine engine = new SteppedEngine();

    @Test
    void aMessageComesAtItsTimeAndHoldsUpNoOther() {
        engine.declare("q");
        engine.publish("q", "year", "x-deliver-after", Delay.MAX_MILLIS);
        engine.publish("q", "at", "x-deliver-at", engine.nowMillis() + 500);
        engine.publish("q", "past", "x-deliver-at", 1);
        engine.reload();

        engine.pass(499);
        assertThat(engine.drain("q")).containsExactly("past");
        engine.pass(1);
        assertThat(engine.drain("q")).containsExactly("at");
        engine.pass(Delay.MAX_MILLIS - 501);
        assertThat(engine.drain("q")).isEmpty();
        engine.pass(1);
        assertThat(engine.drain("q")).containsExactly("year");
        assertThat(engine.isAtRest()).isTrue();
    }

    @Test
    void moreThanAYearIsRefused() {
        engine.declare("q");

        assertThatThrownBy(() -> engine.publish("q", "late", "x-deliver-after", Delay.MAX_MILLIS + 1))
                .hasMessageContaining("a year at most");
    }

    @Test
    void moreThanABatchHasTimeForMayFallDueAtOnce() {
        engine.declare("q");
        engine.submit(Collections.nCopies(12_000, engine.message("q", "m", "x-deliver-after", 10))
                .toArray(Publish[]::new));
        engine.skip(10);

        assertThat(engine.count("q")).isBetween(1L, 11_999L);
        engine.reload();
        engine.pass(0);
        assertThat(engine.count("q")).isEqualTo(12_000);
    }

    @Test
    void aMessagesOwnDelayGoesBeforeItsQueues() {
        engine.declare("q", "x-default-delay", 100);
        engine.publish("q", "default");
        engine.publish("q", "none", "x-deliver-after", 0);

        assertThat(engine.drain("q")).containsExactly("none");
        engine.pass(100);
        assertThat(engine.drain("q")).containsExactly("default");
    }

    @Test
    void aTimeToLiveStartsWhenTheDelayEnds() {
        engine.declareWithDeadLetters("q", "x-message-ttl", 50);
        engine.publish("q", "m", "x-deliver-after", 100);

        engine.pass(149);
        assertThat(engine.count("q")).isEqualTo(1);
        engine.pass(1);
        assertThat(engine.drain("dead")).containsExactly("m");
    }

    @Test
    void aMessageThatFallsDueBringsItsSizeAndItsOwnExpiry() {
        engine.declareWithDeadLetters("q", "x-max-length-bytes", 10);
        engine.publish("q", "older");
        engine.submit(engine.message(new Address("", "q"), 0, 50, "brief", "x-deliver-after", 100));
        engine.publish("q", "longer", "x-deliver-after", 200);
        engine.reload();

        engine.pass(149);
        assertThat(engine.drain("dead")).isEmpty();
        engine.pass(1);
        assertThat(engine.drain("dead")).containsExactly("brief");
        engine.pass(50);
        assertThat(engine.drain("dead")).containsExactly("older");
    }

    @Test
    void aPurgeTakesDelayedMessagesToo() {
        engine.declare("q");
        engine.publish("q", "old", "x-deliver-after", 100);
        engine.reload();
        engine.submit(new PurgeQueue("q"));
        engine.publish("q", "new", "x-deliver-after", 200);

        engine.pass(200);
        assertThat(engine.drain("q")).containsExactly("new");
    }

    @Test
    void backOffGrowsToItsCapAndEndsInADeadLetter() {
        engine.declareWithDeadLetters(
                "q", "x-retry-delay", 100, "x-retry-multiplier", 3, "x-retry-max-delay", 500, "x-delivery-limit", 3);
        engine.publish("q", "m");

        for (long waitMillis : List.of(100, 300, 500)) {
            engine.settle(engine.get("q"), Outcome.RETURN);
            engine.reload();
            engine.pass(waitMillis - 1);
            assertThat(engine.count("q")).isZero();
            engine.pass(1);
        }
        engine.settle(engine.get("q"), Outcome.RETURN);

        assertThat(header(engine.get("dead"), "x-last-death-reason")).hasToString("delivery_limit");
    }

    @Test
    void aConsumersDeathCountsAsAReturn() {
        engine.declare("q", "x-retry-delay", 100);
        engine.publish("q", "first");
        engine.publish("q", "second");
        engine.get("q");
        engine.submit(new CloseSession(), new OpenSession());

        assertThat(engine.drain("q")).containsExactly("second");
        engine.pass(100);
        assertThat(engine.get("q").deliveryCount()).isEqualTo(1);
    }

    @Test
    void aMessageExpiresOnTimeWhileItBacksOff() {
        engine.declareWithDeadLetters("q", "x-retry-delay", 10_000, "x-message-ttl", 100);
        engine.publish("q", "m");
        engine.settle(engine.get("q"), Outcome.RETURN);

        engine.pass(101);
        assertThat(engine.drain("dead")).containsExactly("m");
    }

    @Test
    void poisonMayBeDropped() {
        engine.declareWithDeadLetters("q", "x-delivery-limit", 0, "x-poison-action", "drop");
        engine.publish("q", "poison");
        engine.publish("q", "good");
        engine.settle(engine.get("q"), Outcome.RETURN);

        assertThat(text(engine.get("q"))).isEqualTo("good");
        assertThat(engine.count("dead")).isZero();
    }
}
