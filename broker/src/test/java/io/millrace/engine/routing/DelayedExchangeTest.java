package io.millrace.engine.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.Commit;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.queue.SteppedEngine;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DelayedExchangeTest {
    private final SteppedEngine engine = new SteppedEngine();

    @BeforeEach
    void declare() {
        engine.declareExchange("later", "x-delayed-message", "x-delayed-type", "topic");
        engine.declare("q", "x-max-length", 3, "x-overflow", "reject-publish", "x-dead-letter-exchange", "later");
        engine.bind("later", "q", "a.*");
        engine.reload();
    }

    @Test
    void onlyAPositiveNumberDelaysAndOnlyOnce() {
        engine.publishTo("later", "a.b", "text", "x-delay", "100");
        engine.publishTo("later", "a.b", "negative", "x-delay", -5);
        engine.publishTo("later", "a.b", "word", "x-delay", "soon");
        engine.publishTo("later", "b", "unrouted");
        engine.pass(99);
        assertThat(engine.drain("q")).containsExactly("negative", "word");

        engine.pass(1);
        Effect.Delivery delivery = engine.get("q");
        assertThat(SteppedEngine.header(delivery, "x-delay")).hasToString("-100");
        engine.settle(delivery, Outcome.REJECT);
        assertThat(engine.drain("q")).containsExactly("text");
    }

    @Test
    void onlyTheQueuesBehindItWait() {
        engine.declare("direct");
        engine.bind("amq.fanout", "direct", "");
        engine.bind("later", "direct", "#");
        engine.submit(new SetBinding(true, "amq.fanout", "later", true, "", Fields.EMPTY));
        engine.publishTo("amq.fanout", "a.b", "m", "x-delay", 100);

        assertThat(engine.drain("direct")).containsExactly("m");
        assertThat(engine.drain("q")).isEmpty();
        engine.pass(100);
        assertThat(engine.drain("direct")).isEmpty();
        assertThat(engine.drain("q")).containsExactly("m");
    }

    @Test
    void aTransactionCountsDelayedAndOtherMessagesForOneQueueTogether() {
        Publish now = engine.message("q", "now");
        Publish later = engine.message(new Address("later", "a.b"), 0, Envelope.NO_TTL, "later", "x-delay", 100);

        assertThatThrownBy(() -> engine.submit(new Commit(List.of(now, now, now, later))))
                .hasMessageContaining("nothing was committed");
    }

    @Test
    void mistakesAreRefused() {
        assertThatThrownBy(() -> engine.declareExchange("x", "x-delayed-message"))
                .hasMessageContaining("x-delayed-type");
        assertThatThrownBy(
                        () -> engine.declareExchange("x", "x-delayed-message", "x-delayed-type", "x-delayed-message"))
                .hasMessageContaining("x-delayed-type");
        assertThatThrownBy(() -> engine.declareExchange("later", "x-delayed-message", "x-delayed-type", "direct"))
                .hasMessageContaining("inequivalent arg 'x-delayed-type'");
        assertThatThrownBy(() -> engine.publishTo("later", "a.b", "m", "x-delay", Long.MAX_VALUE))
                .hasMessageContaining("a year at most");
    }
}
