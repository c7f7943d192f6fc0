package io.millrace.engine.queue;

import static io.millrace.engine.command.queue.Repair.Action.DELETE;
import static io.millrace.engine.command.queue.Repair.Action.MOVE;
import static io.millrace.engine.command.queue.Repair.Action.REDRIVE;
import static io.millrace.engine.command.queue.Repair.Action.RETRY;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.AttachError;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.queue.Borrow;
import io.millrace.engine.command.queue.ClearQueue;
import io.millrace.engine.command.queue.QueueRef;
import io.millrace.engine.command.queue.Ref;
import io.millrace.engine.command.queue.Repair;
import io.millrace.engine.effect.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepairTest {
    private final SteppedEngine engine = new SteppedEngine();

    /** A model of one group's line, from which messages are taken anywhere while others join and are consumed. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void aGroupKeepsItsOrderWhicheverOfItsMessagesAreDeleted(int seed) {
        Random random = new Random(seed);
        engine.declare("q", "x-ordered-groups", true);
        List<Long> line = new ArrayList<>();
        long next = 0;
        for (int step = 0; step < 300; step++) {
            int choice = line.isEmpty() ? 0 : random.nextInt(10);
            if (choice < 5) {
                engine.publish("q", "m" + next, "x-group-id", "g");
                line.add(next++);
            } else if (choice < 8) {
                assertThat(repair(DELETE, "", line.remove(random.nextInt(line.size())))
                                .done())
                        .isOne();
            } else if (choice == 8) {
                Effect.Delivery first = engine.get("q");
                assertThat(SteppedEngine.text(first)).isEqualTo("m" + line.remove(0));
                engine.settle(first, Outcome.ACCEPT);
            } else {
                engine.reload();
            }
        }
        assertThat(engine.drain("q"))
                .isEqualTo(line.stream().map(offset -> "m" + offset).toList());
    }

    @Test
    void aDelayOfAnyOriginIsEndedEarly() {
        engine.declare("q", "x-retry-delay", 60_000, "x-default-delay", 5_000);
        engine.publish("q", "backs off", "x-deliver-after", 0);
        engine.settle(engine.get("q"), Outcome.RETURN);
        engine.publish("q", "the queue's");
        engine.publish("q", "its own", "x-deliver-after", 9_000);
        engine.publish("q", "stays", "x-deliver-after", 9_000);
        engine.reload();

        assertThat(repair(RETRY, "", 0, 1, 2, 2)).isEqualTo(new Repair.Result(3, 0, 0, 1, ""));

        assertThat(engine.drain("q")).containsExactly("backs off", "the queue's", "its own");
        engine.pass(60_000);
        assertThat(engine.drain("q")).containsExactly("stays");
        assertThat(engine.isAtRest()).isTrue();
    }

    @Test
    void whatAReceiverHasIsLeftAlone() {
        engine.declare("q");
        List.of("leased", "lent", "waits").forEach(text -> engine.publish("q", text));
        Effect.Delivery leased = engine.get("q");
        engine.call(new Borrow(QueueRef.named("q"), 1, 1, 1_000, 0, ""));

        assertThat(repair(DELETE, "", 0, 1, 2, 2, 99)).isEqualTo(new Repair.Result(1, 2, 2, 0, ""));

        engine.settle(leased, Outcome.RETURN);
        engine.pass(1_000);
        assertThat(engine.drain("q")).containsExactly("leased", "lent");
    }

    @Test
    void aMoveStopsAtAFullQueueAndKeepsWhatIsLeftOfADelay() {
        engine.declare("q");
        engine.declare("small", "x-max-length", 1);
        engine.publish("q", "later", "x-deliver-after", 1_000);
        engine.publish("q", "fits");
        engine.publish("q", "stays");
        engine.pass(600);

        assertThat(repair(MOVE, "small", 0, 1, 2))
                .isEqualTo(new Repair.Result(2, 0, 0, 0, "queue 'small' in vhost '/' is full"));

        assertThat(engine.drain("q")).containsExactly("stays");
        engine.pass(399);
        assertThat(engine.drain("small")).containsExactly("fits");
        engine.pass(1);
        assertThat(engine.drain("small")).containsExactly("later");
    }

    @Test
    void anErrorGoesOntoTheDeadLetterAndARedriveTakesItOff() {
        engine.declareWithDeadLetters("q", "x-delivery-limit", 1);
        engine.publish("q", "poison");
        Effect.Delivery first = engine.get("q");
        engine.submit(new AttachError(first.lease(), "it divides by zero"), new AttachError(99, "no such lease"));
        engine.settle(first, Outcome.RETURN);
        engine.reload();
        engine.settle(engine.get("q"), Outcome.RETURN);

        Effect.Delivery dead = engine.get("dead");
        assertThat(SteppedEngine.header(dead, "x-error")).hasToString("it divides by zero");
        assertThat(engine.view().queuesWithDeadLetters()).containsExactly("dead");
        engine.settle(dead, Outcome.RETURN);
        engine.publish("dead", "never died");

        assertThat(engine.call(new Repair("dead", Repair.ANY_QUEUE, REDRIVE, "", refs(0, 1), false)))
                .isEqualTo(new Repair.Result(1, 0, 0, 1, ""));
        assertThat(SteppedEngine.header(engine.get("q"), "x-error")).isNull();
        assertThat(engine.view().queuesWithDeadLetters()).isEmpty();
    }

    @Test
    void oneCommandDoesOnlyASlice() {
        engine.declare("q");

        assertThat(repair(DELETE, "", LongStream.range(0, 5_000).toArray()).handled())
                .isEqualTo(2_000);
    }

    @Test
    void refsDoNotMeetALaterQueueOfTheSameName() {
        engine.declare("q");
        long id = requireNonNull(engine.view().contents("q")).id();
        engine.call(new ClearQueue(QueueRef.named("q"), true));
        engine.declare("q");
        engine.publish("q", "new");

        assertThatThrownBy(() -> engine.call(new Repair("q", id, DELETE, "", refs(0), true)))
                .hasMessageContaining("deleted meanwhile");
        assertThat(engine.drain("q")).containsExactly("new");
    }

    private Repair.Result repair(Repair.Action action, String destination, long... offsets) {
        return engine.call(new Repair("q", Repair.ANY_QUEUE, action, destination, refs(offsets), false));
    }

    private static List<Ref> refs(long... offsets) {
        return LongStream.of(offsets).mapToObj(offset -> new Ref(0, offset)).toList();
    }
}
