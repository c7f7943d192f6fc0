package io.millrace.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Configure;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.engine.effect.Effect;
import io.millrace.journal.JournalFolder;
import io.millrace.journal.LocalJournal;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Message;
import io.millrace.node.Admission;
import io.millrace.node.Budgets;
import io.millrace.node.Link;
import io.millrace.node.Node;
import io.millrace.node.NodeSettings;
import io.millrace.node.Platform;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SlowCheckpointTest {
    private static final int SESSION = 1;
    private static final int BURST = 50;

    private final SteppedExecutor background = new SteppedExecutor();
    private final Node node = newNode();

    @Test
    void aFloodThatOutrunsTheDiskHoldsUpOnlyItsSender() {
        settle();
        Link flooder = open();
        Link bystander = open();

        int bursts = 0;
        while (publish(flooder, BURST) == BURST) {
            assertThat(++bursts).isLessThan(1_000);
        }
        int waiting = BURST;
        for (; flooder.admission() == Admission.OPEN; waiting += BURST) {
            assertThat(publish(flooder, BURST)).isZero();
        }
        assertThat(bystander.admission()).isEqualTo(Admission.OPEN);
        assertThat(publish(bystander, 1)).isEqualTo(1);

        int confirms = 0;
        while (!background.isIdle()) {
            background.runOldest();
            confirms += publish(flooder, 0);
        }
        assertThat(confirms).isEqualTo(waiting);
    }

    private Link open() {
        Link link = node.connect(new Connect("/", "user"), () -> {});
        link.submit(SESSION, new OpenSession());
        link.submit(SESSION, new DeclareQueue("work", DeclareQueue.Access.SHARED, true, false, Fields.EMPTY));
        publish(link, 0);
        return link;
    }

    /** Returns how many confirms have come once the node can do no more. */
    private int publish(Link link, int count) {
        Envelope envelope = Envelope.bare(Format.AMQP_091, new byte[2]).movedTo(new Address("", "work"));
        for (int i = 0; i < count; i++) {
            link.submit(SESSION, new Publish(new Message(envelope, new Body.InMemory(new byte[200])), false, true));
        }
        link.flush();
        settle();
        int confirms = 0;
        for (Effect effect = link.poll(); effect != null; effect = link.poll()) {
            confirms += effect instanceof Effect.Accepted accepted ? accepted.count() : 0;
        }
        return confirms;
    }

    private void settle() {
        while (node.step()) {}
    }

    private Node newNode() {
        Dice dice = new Dice(1);
        Hardware hardware = new Hardware(dice);
        hardware.beforeEachChange(() -> {});
        Budgets budgets = Budgets.forMachine(4 << 20, 32 << 20, 1);
        Platform platform = new Platform(
                hardware.disk(),
                hardware.tables(),
                (checkpointIndex, sizes, listener) -> new LocalJournal(
                        new JournalFolder(hardware.disk(), sizes, background, dice.generator()), 1, checkpointIndex),
                hardware.time(),
                background,
                background,
                background,
                dice.generator());
        Configure configuration = new Configure(List.of("/"), 0, 1_000, StreamRules.STANDARD);
        return new Node(
                platform, new NodeSettings(1, configuration, Set.of(), budgets, TinyBudgets.ACTIVITY), () -> {});
    }
}
