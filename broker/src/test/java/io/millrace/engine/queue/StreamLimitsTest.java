package io.millrace.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.engine.command.transaction.ProducerId;
import io.millrace.message.Fields;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class StreamLimitsTest {
    private final SteppedEngine engine = new SteppedEngine();

    @Test
    void aQueueDoesNotCopyItsWholeStreamToDelayIt() {
        engine.declare("events", "x-queue-type", "stream");
        engine.declare("q", "x-source-stream", "events", "x-default-delay", 60_000);
        Command[] publishes =
                Collections.nCopies(1_001, engine.message("events", "m")).toArray(Command[]::new);
        for (int round = 0; round < 100; round++) {
            engine.submit(publishes);
        }

        engine.submit(new Consume("q", "worker", false, false, Fields.EMPTY));
        engine.pass(1_000);

        assertThat(engine.view().summarise("q").delayed()).isEqualTo(100_000);
        engine.pass(60_000);
        assertThat(engine.view().summarise("q").out()).isEqualTo(100_100);
    }

    @Test
    void transactionalIdsTakeNoMoreMemoryThanTheirLimit() {
        String padding = "x".repeat(1 << 20);
        int fitting = (int) (GroupRules.STANDARD.limits().totalBytes() / 2 / padding.length()) - 1;
        for (int i = 0; i < fitting; i++) {
            engine.call(new InitProducer(i + padding, 1_000, ProducerId.NONE));
        }

        assertThatThrownBy(() -> engine.call(new InitProducer("last" + padding, 1_000, ProducerId.NONE)))
                .hasMessageContaining("no memory for more");
        assertThat(engine.call(new InitProducer(0 + padding, 1_000, ProducerId.NONE))
                        .epoch())
                .isEqualTo(1);
    }
}
