package io.millrace.engine.queue;

import static io.millrace.engine.queue.SteppedEngine.header;
import static io.millrace.engine.queue.SteppedEngine.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.Commit;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.queue.StartRedrive;
import io.millrace.engine.effect.Effect;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CatchAllTest {
    private final SteppedEngine engine = new SteppedEngine();

    @BeforeEach
    void declare() {
        engine.declare("caught", "x-catch-all", true, "x-max-length", 2, "x-dead-letter-exchange", "amq.fanout");
        engine.reload();
    }

    @Test
    void aPublisherHearsWhatItWouldWithout() {
        engine.declare("full", "x-max-length", 0, "x-overflow", "reject-publish");

        assertThat(engine.submit(new Publish(engine.message("none", "lost").message(), true, false)))
                .singleElement()
                .isInstanceOf(Effect.Returned.class);
        assertThat(engine.publish("full", "refused")).isFalse();
        assertThat(List.of(next(), next())).containsExactly("lost no_route", "refused full");
    }

    @Test
    void aMessageThatAnyQueueTookIsNotCaught() {
        engine.declareWithDeadLetters("full", "x-max-length", 0, "x-overflow", "reject-publish-dlx");
        engine.declare("strict", "x-max-length", 0, "x-overflow", "reject-publish");
        engine.declare("once", "x-dedup-window", 1_000);
        engine.bind("amq.direct", "strict", "");
        engine.bind("amq.direct", "once", "");

        engine.publish("full", "dead-lettered");
        engine.publishTo("amq.direct", "", "partly", "x-dedup-id", 1);
        engine.publishTo("amq.direct", "", "repeat", "x-dedup-id", 1);

        assertThat(engine.count("caught")).isZero();
    }

    @Test
    void deadLettersWithNowhereToGoAreCaught() {
        engine.declare("astray", "x-message-ttl", 1, "x-dead-letter-exchange", "missing");
        engine.declare("loop", "x-message-ttl", 2, "x-dead-letter-exchange", "");
        engine.declare("dropping", "x-message-ttl", 1);
        List.of("astray", "loop", "dropping").forEach(queue -> engine.publish(queue, queue));
        engine.pass(2);

        assertThat(List.of(next(), next())).containsExactly("astray no_route", "loop cycle");
        assertThat(engine.count("caught")).isZero();
    }

    @Test
    void whatItDropsIsNotCaughtAgain() {
        List.of("1", "2", "3").forEach(text -> engine.publish("none", text));

        assertThat(engine.drain("caught")).containsExactly("2", "3");
    }

    @Test
    void aRedriveRoutesWhatWasCaughtOnceMore() {
        engine.publishTo("amq.direct", "now bound", "1");
        engine.publishTo("amq.direct", "still not", "2");
        engine.declare("q");
        engine.bind("amq.direct", "q", "now bound");

        engine.call(StartRedrive.once("caught", null, 0));
        engine.pass(0);

        assertThat(header(engine.get("q"), "x-catch-all-cause")).isNull();
        assertThat(engine.drain("caught")).containsExactly("2");
    }

    @Test
    void whatATransactionLeavesToItCannotTearThatTransaction() {
        engine.submit(new DeleteQueue("caught", false, false));
        engine.declare("caught", "x-catch-all", true, "x-max-length", 1, "x-overflow", "reject-publish");
        Publish astray = engine.message("none", "astray");

        assertThatThrownBy(() -> engine.submit(new Commit(List.of(astray, engine.message("caught", "direct")))))
                .hasMessageContaining("nothing was committed");
        engine.submit(new Commit(List.of(astray, astray)));
        assertThat(engine.drain("caught")).containsExactly("astray");
    }

    @Test
    void aHostHasOneAtATime() {
        assertThatThrownBy(() -> engine.declare("second", "x-catch-all", true)).hasMessageContaining("queue 'caught'");

        engine.submit(new DeleteQueue("caught", false, false));
        engine.publish("none", "lost");
        engine.declare("second", "x-catch-all", true);
        engine.publish("none", "found");
        assertThat(engine.drain("second")).containsExactly("found");
    }

    private String next() {
        Effect.Delivery delivery = engine.get("caught");
        return text(delivery) + " " + header(delivery, "x-catch-all-cause");
    }
}
