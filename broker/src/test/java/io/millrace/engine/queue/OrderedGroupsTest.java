package io.millrace.engine.queue;

import static io.millrace.engine.queue.SteppedEngine.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Get;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.effect.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderedGroupsTest {
    private final SteppedEngine engine = new SteppedEngine();

    @Test
    void aRetryHoldsUpItsOwnGroupAndNoOther() {
        engine.declare("q", "x-ordered-groups", true, "x-retry-delay", 100);
        publish("a1", "a2", "b1", "b2");
        engine.publish("q", "loose");
        engine.settle(engine.get("q"), Outcome.RETURN);
        engine.reload();

        assertThat(engine.drain("q")).containsExactly("b1", "loose", "b2");
        engine.pass(100);
        assertThat(engine.drain("q")).containsExactly("a1", "a2");
    }

    @Test
    void groupsTakeTurns() {
        engine.declare("q", "x-ordered-groups", true);
        publish("a1", "a2", "a3", "b1", "c1", "b2");

        assertThat(engine.drain("q")).containsExactly("a1", "b1", "c1", "a2", "b2", "a3");
    }

    @Test
    void aDelayedMessageHoldsUpThoseBehindIt() {
        engine.declare("q", "x-ordered-groups", true);
        publish("a1");
        engine.publish("q", "a2", "x-group-id", "a", "x-deliver-after", 100);
        publish("a3");

        assertThat(engine.drain("q")).containsExactly("a1");
        engine.pass(100);
        assertThat(engine.drain("q")).containsExactly("a2", "a3");
    }

    @Test
    void aStuckGroupOverflowsByItself() {
        engine.declareWithDeadLetters("q", "x-ordered-groups", true, "x-max-length", 2);
        publish("a1");
        Effect.Delivery stuck = engine.get("q");
        publish("a2", "a3", "a4", "b1");

        assertThat(engine.drain("dead")).containsExactly("a2", "a3");
        assertThat(engine.drain("q")).containsExactly("b1");
        engine.settle(stuck, Outcome.ACCEPT);
        assertThat(engine.drain("q")).containsExactly("a4");
    }

    @Test
    void messagesExpireBehindOneThatIsOut() {
        engine.declareWithDeadLetters("q", "x-ordered-groups", true, "x-message-ttl", 100);
        publish("a1");
        engine.get("q");
        engine.pass(200);
        publish("a2", "a3");

        engine.pass(100);
        assertThat(engine.drain("dead")).containsExactly("a2", "a3");
    }

    @Test
    void aMessageThatWasOutDuringAPurgeStillGoesBeforeItsGroup() {
        engine.declare("q", "x-ordered-groups", true);
        publish("a1", "a2");
        Effect.Delivery out = engine.get("q");
        engine.submit(new PurgeQueue("q"));
        publish("a3", "b1");
        engine.reload();
        assertThat(engine.drain("q")).containsExactly("b1");

        engine.settle(out, Outcome.RETURN);

        assertThat(engine.drain("q")).containsExactly("a1", "a3");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void eachGroupIsAcceptedInOrderWhateverIsReturned(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        engine.declare("q", "x-ordered-groups", true, "x-retry-delay", 5, "x-retry-max-delay", 20);
        List<String> sent = new ArrayList<>();
        List<String> accepted = new ArrayList<>();
        List<Effect.Delivery> out = new ArrayList<>();
        for (int step = 0; step < 1_000 || accepted.size() < sent.size(); step++) {
            if (step < 1_000 && random.nextInt(3) == 0) {
                sent.add("abcde".charAt(random.nextInt(5)) + String.valueOf(step));
                publish(sent.get(sent.size() - 1));
            }
            if (engine.submit(new Get("q", false)).get(0) instanceof Effect.Delivery delivery) {
                assertThat(out)
                        .noneMatch(
                                other -> text(other).charAt(0) == text(delivery).charAt(0));
                out.add(delivery);
            }
            if (!out.isEmpty() && random.nextBoolean()) {
                Effect.Delivery done = out.remove(random.nextInt(out.size()));
                Outcome outcome = random.nextInt(3) == 0 ? Outcome.RETURN : Outcome.ACCEPT;
                engine.settle(done, outcome);
                accepted.addAll(outcome == Outcome.ACCEPT ? List.of(text(done)) : List.of());
            }
            if (random.nextInt(100) == 0) {
                engine.reload();
            }
            engine.pass(1);
            assertThat(step).as("steps").isLessThan(10_000);
        }

        assertThat(byGroup(accepted)).isEqualTo(byGroup(sent));
    }

    private static Map<Character, List<String>> byGroup(List<String> texts) {
        return texts.stream().collect(Collectors.groupingBy(text -> text.charAt(0)));
    }

    /** A message's group is the first letter of its text. */
    private void publish(String... texts) {
        for (String text : texts) {
            engine.publish("q", text, "x-group-id", text.substring(0, 1));
        }
    }
}
