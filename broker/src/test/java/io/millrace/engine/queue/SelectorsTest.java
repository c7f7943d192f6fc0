package io.millrace.engine.queue;

import static io.millrace.sim.Messages.fields;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.effect.Effect;
import io.millrace.message.selector.Selector;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorsTest {
    private final SteppedEngine engine = new SteppedEngine();

    @Test
    void eachConsumerGetsWhatItSelectsAndTheRestStays() {
        engine.declare("q");
        for (int n = 1; n <= 6; n++) {
            engine.publish("q", "m" + n, "n", n);
        }

        assertThat(delivered(consume("q", "even", "n % 2 = 0"))).containsExactly("even m2", "even m4", "even m6");
        assertThat(delivered(consume("q", "low", "n < 3"))).containsExactly("low m1");
        assertThat(engine.drain("q")).containsExactly("m3", "m5");
    }

    @Test
    void aMessageThatComesBackBehindTheCursorIsSeen() {
        engine.declare("q");
        engine.publish("q", "wanted", "n", 1);
        Effect.Delivery leased = engine.get("q");
        engine.publish("q", "other", "n", 2);
        assertThat(delivered(consume("q", "c", "n = 1"))).isEmpty();
        engine.reload();

        assertThat(delivered(new Settle(leased.lease(), false, Outcome.RETURN, false)))
                .containsExactly("c wanted");
    }

    @Test
    void aLongBacklogIsReadInSlicesAndOnlyOnce() {
        engine.declare("q");
        engine.submit(IntStream.range(0, 25_000)
                .mapToObj(n -> engine.message("q", "m" + n, "n", n))
                .toArray(Command[]::new));

        assertThat(delivered(consume("q", "a", "n >= 24999"))).isEmpty();
        engine.reload();
        assertThat(delivered()).isEmpty();
        assertThat(delivered()).containsExactly("a m24999");

        engine.pass(1);
        assertThat(delivered(
                        consume("q", "b", "n >= 24999"),
                        engine.message("q", "x", "n", 30_000),
                        engine.message("q", "y", "n", 30_000)))
                .containsExactly("a x", "b y");
        assertThat(engine.isAtRest()).isTrue();
    }

    @Test
    void returnsThatManySelectorsMustHearOfTakeSeveralBatches() {
        engine.declare("q");
        engine.submit(
                IntStream.range(0, 500).mapToObj(n -> engine.message("q", "m")).toArray(Command[]::new));
        engine.submit(IntStream.range(0, 500).mapToObj(n -> new Get("q", false)).toArray(Command[]::new));
        engine.submit(IntStream.range(0, 1_600)
                .mapToObj(n -> consume("q", "c" + n, "n = " + n))
                .toArray(Command[]::new));

        engine.submit(new Settle(500, true, Outcome.RETURN, false));

        assertThat(engine.view().contents("q").lanes().get(0).count(Set.of(MessageState.READY), 0, 500))
                .isBetween(1L, 400L);
    }

    @Test
    void aConsumerOfAStreamPassesOverTheRest() {
        engine.declare("s", "x-queue-type", "stream");
        engine.submit(consume("s", "c", "n = 2"));

        assertThat(delivered(engine.message("s", "one", "n", 1), engine.message("s", "two", "n", 2)))
                .containsExactly("c two");
    }

    @Test
    void aQueueOnAStreamKeepsTheRestForOthers() {
        engine.declare("s", "x-queue-type", "stream");
        engine.declare("q", "x-source-stream", "s");
        engine.submit(consume("q", "c", "n = 2"));

        assertThat(delivered(engine.message("s", "one", "n", 1), engine.message("s", "two", "n", 2)))
                .containsExactly("c two");
        assertThat(engine.drain("q")).containsExactly("one");
    }

    @ParameterizedTest
    @CsvSource({"direct, a.b", "fanout, ''", "topic, a.*", "headers, ''", "x-consistent-hash, 1"})
    void aBindingOfAnyTypeMayHaveOne(String type, String key) {
        engine.declareExchange("x", type);
        for (String queue : List.of("odd", "even")) {
            engine.declare(queue);
            engine.submit(new SetBinding(
                    true,
                    "x",
                    queue,
                    false,
                    key,
                    fields("x-match", "all-with-x", Selector.ARGUMENT, "n % 2 = " + (queue.equals("odd") ? 1 : 0))));
        }
        engine.reload();
        for (int n = 1; n <= 4; n++) {
            engine.publishTo("x", "a.b", "m" + n, "n", n);
        }

        assertThat(engine.drain("odd")).containsExactly("m1", "m3");
        assertThat(engine.drain("even")).containsExactly("m2", "m4");
    }

    @Test
    void aBadOneIsRefused() {
        engine.declare("q");
        Command binding = new SetBinding(true, "amq.topic", "q", false, "#", fields(Selector.ARGUMENT, "n ="));

        for (Command command : List.of(consume("q", "c", "n ="), binding)) {
            assertThatThrownBy(() -> engine.submit(command)).hasMessageContaining("invalid selector: unexpected end");
        }
    }

    private static Consume consume(String queue, String tag, String selector) {
        return new Consume(queue, tag, true, false, fields(Selector.ARGUMENT, selector));
    }

    private List<String> delivered(Command... commands) {
        return engine.submit(commands).stream()
                .filter(Effect.Delivery.class::isInstance)
                .map(Effect.Delivery.class::cast)
                .map(delivery -> delivery.consumerTag() + " " + SteppedEngine.text(delivery))
                .toList();
    }
}
