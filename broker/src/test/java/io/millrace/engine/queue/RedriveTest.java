package io.millrace.engine.queue;

import static io.millrace.engine.queue.SteppedEngine.header;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.queue.CancelRedrive;
import io.millrace.engine.command.queue.RedriveStatus;
import io.millrace.engine.command.queue.RedriveStatus.State;
import io.millrace.engine.command.queue.StartRedrive;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Address;
import io.millrace.message.Value;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedriveTest {
    private final SteppedEngine engine = new SteppedEngine();

    @BeforeEach
    void declare() {
        engine.declareWithDeadLetters("a");
        engine.declareWithDeadLetters("b");
    }

    @Test
    void eachGoesBackToWhereItDiedAsItWasSent() {
        engine.bind("amq.direct", "a", "key");
        engine.submit(engine.message(new Address("amq.direct", "key"), 0, 500, "a1"));
        rejectNext("a");
        kill("b1");
        engine.publish("dead", "stray");

        engine.call(StartRedrive.once("dead", null, 0));
        engine.pass(0);

        assertThat(status()).extracting("state", "total", "moved", "left").containsExactly(State.COMPLETED, 3L, 2L, 1L);
        assertThat(engine.drain("b")).containsExactly("b1");
        assertThat(engine.drain("dead")).containsExactly("stray");
        Effect.Delivery back = engine.get("a");
        assertThat(back.message().envelope())
                .extracting("address", "ttlMillis", "deaths")
                .containsExactly(new Address("amq.direct", "key"), 500L, List.of());
        assertThat(header(back, "x-redrive-count")).isEqualTo(Value.of(1));
    }

    @Test
    void aFilterChoosesAndADestinationTakesAll() {
        kill("a1", "b1", "a2");
        engine.declare("other");

        engine.call(new StartRedrive("dead", "other", new TreeMap<>(Map.of("x-last-death-queue", "a")), 0, 0, 0));
        engine.pass(0);

        assertThat(engine.drain("other")).containsExactly("a1", "a2");
        assertThat(engine.drain("dead")).containsExactly("b1");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 7, 30, 400})
    void itKeepsItsRateAndDoesNotMakeUpForDowntime(int perSecond) {
        fillDeadLetters(2_000);
        engine.call(StartRedrive.once("dead", "a", perSecond));

        engine.pass(3_000);
        assertThat(engine.count("a")).isBetween(Math.round(2.9 * perSecond), 3L * perSecond + 1);
        long before = engine.count("a");
        engine.reload();
        engine.skip(3_600_000);
        engine.pass(0);
        assertThat(engine.count("a") - before).isBetween(1L, 1L + perSecond / 5);
    }

    @Test
    void itGoesInSlicesAndEveryMessageIsAlwaysInOneQueue() {
        fillDeadLetters(3_000);
        engine.call(StartRedrive.once("dead", "a", 0));
        engine.pass(0);

        assertThat(status().moved()).isBetween(1L, 2_999L);
        while (!status().state().hasEnded()) {
            engine.reload();
            assertThat(engine.view().summarise("a").waiting())
                    .isEqualTo(status().moved())
                    .isEqualTo(3_000 - engine.view().summarise("dead").waiting());
            engine.pass(1);
        }
        assertThat(engine.count("a")).isEqualTo(3_000);
    }

    @Test
    void aScheduleStopsAtTheCapAndThenRests() {
        engine.call(new StartRedrive("dead", null, new TreeMap<>(), 0, 1_000, 2));
        engine.pass(10_000);
        kill("a1");

        for (int round = 1; round <= 2; round++) {
            engine.reload();
            engine.pass(999);
            assertThat(engine.count("a")).isZero();
            engine.pass(1);
            rejectNext("a");
        }
        engine.pass(1_000);

        assertThat(status()).extracting("state", "moved", "left").containsExactly(State.SCHEDULED, 2L, 1L);
        assertThat(engine.isAtRest()).isTrue();
        assertThat(engine.drain("dead")).containsExactly("a1");
    }

    @Test
    void aScheduleComesBackForWhatWasOutOrHadNowhereToGo() {
        kill("a1", "b1");
        Effect.Delivery out = engine.get("dead");
        engine.submit(new DeleteQueue("b", false, false));
        engine.call(new StartRedrive("dead", null, new TreeMap<>(), 0, 1_000, 0));
        engine.pass(1_500);

        engine.settle(out, Outcome.RETURN);
        engine.declare("b");
        engine.pass(500);

        assertThat(engine.drain("a")).containsExactly("a1");
        assertThat(engine.drain("b")).containsExactly("b1");
    }

    @Test
    void onePassDoesNotChaseAMessageThatDiesAgain() {
        kill("a1", "a2");
        engine.call(StartRedrive.once("dead", null, 1));
        engine.pass(0);
        rejectNext("a");
        engine.pass(5_000);

        assertThat(status().state()).isEqualTo(State.COMPLETED);
        assertThat(engine.drain("dead")).containsExactly("a1");
    }

    @Test
    void itWaitsForRoomRatherThanPushOthersOut() {
        kill("a1", "a2", "a3");
        engine.declare("small", "x-max-length", 2);
        engine.call(StartRedrive.once("dead", "small", 0));
        engine.pass(60_000);

        assertThat(status())
                .extracting("state", "reason")
                .containsExactly(State.BLOCKED, "queue 'small' in vhost '/' is full");
        assertThat(engine.drain("small")).containsExactly("a1", "a2");
        engine.pass(5_000);
        assertThat(engine.drain("small")).containsExactly("a3");
    }

    @Test
    void groupsKeepTheirOrderAndIdsDoNotMakeRepeats() {
        engine.declare("ordered", "x-ordered-groups", true);
        engine.declare(
                "q", "x-dedup-window", 60_000, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "ordered");
        for (String text : List.of("1", "2", "3")) {
            engine.publish("q", text, "x-group-id", "g", "x-dedup-id", text);
            rejectNext("q");
        }

        engine.call(StartRedrive.once("ordered", null, 0));
        engine.pass(0);

        assertThat(engine.drain("q")).containsExactly("1", "2", "3");
    }

    @Test
    void aQueueHasOneAtATimeAndRemembersTheLastTen() {
        kill("a1", "a2");
        long id = engine.call(StartRedrive.once("dead", null, 1)).id();
        assertThatThrownBy(() -> engine.call(StartRedrive.once("dead", null, 0)))
                .hasMessageContaining("already");
        assertThatThrownBy(() -> engine.call(new CancelRedrive("dead", id + 1))).hasMessageContaining("no such");

        assertThat(engine.call(new CancelRedrive("dead", id)))
                .extracting("state", "moved")
                .containsExactly(State.CANCELLED, 1L);
        assertThat(engine.isAtRest()).isTrue();
        for (int more = 0; more < 10; more++) {
            engine.call(StartRedrive.once("dead", null, 0));
            engine.pass(0);
        }
        engine.reload();
        assertThat(engine.view().summarise("dead").redrives())
                .hasSize(10)
                .allMatch(each -> each.id() > id)
                .isSortedAccordingTo(Comparator.comparingLong(RedriveStatus::id).reversed());
    }

    @Test
    void itFailsWithItsDestinationAndEndsWithItsQueue() {
        kill("a1", "a2", "a3");
        engine.call(StartRedrive.once("dead", "b", 1));
        engine.submit(new DeleteQueue("b", false, false));
        engine.pass(1_000);
        assertThat(status()).extracting("state", "reason").containsExactly(State.FAILED, "no queue 'b' in vhost '/'");

        engine.call(StartRedrive.once("dead", null, 1));
        engine.reload();
        engine.submit(new DeleteQueue("dead", false, false));
        engine.reload();
        assertThat(engine.isAtRest()).isTrue();
    }

    @Test
    void aBadPlanIsRefused() {
        assertThatThrownBy(() -> engine.call(StartRedrive.once("dead", "dead", 0)))
                .hasMessageContaining("into itself");
        assertThatThrownBy(() -> engine.call(StartRedrive.once("dead", "none", 0)))
                .hasMessageContaining("no queue 'none'");
        assertThatThrownBy(() -> engine.call(StartRedrive.once("dead", null, -1)))
                .hasMessageContaining("negative");
        assertThatThrownBy(() -> engine.call(new StartRedrive("dead", null, new TreeMap<>(), 0, 999, 0)))
                .hasMessageContaining("from a second");
    }

    private RedriveStatus status() {
        return engine.view().summarise("dead").redrives().get(0);
    }

    /** Each dies in the queue that its first letter names. */
    private void kill(String... texts) {
        for (String text : texts) {
            engine.publish(text.substring(0, 1), text);
            rejectNext(text.substring(0, 1));
        }
    }

    private void rejectNext(String queue) {
        engine.settle(engine.get(queue), Outcome.REJECT);
    }

    private void fillDeadLetters(int count) {
        engine.submit(Collections.nCopies(count, engine.message("dead", "m")).toArray(Publish[]::new));
    }
}
