package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.Configure;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.engine.effect.Effect;
import io.millrace.journal.Journal;
import io.millrace.journal.JournalFolder;
import io.millrace.journal.LocalJournal;
import io.millrace.message.Address;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFolder;
import io.millrace.sim.Messages;
import io.millrace.store.activity.ActivityLimits;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lone node in express mode, on a disk whose background syncs run only when the test lets them. */
class ExpressTest {
    private static final Command DECLARE = new DeclareQueue("q", DeclareQueue.Access.SHARED, true, false, Fields.EMPTY);

    private final ArrayDeque<Runnable> background = new ArrayDeque<>();
    private final FakeTableFolder tables = new FakeTableFolder();
    private final Messages messages = new Messages();
    private final Clock clock = new Clock();
    private FakeDisk disk = new FakeDisk(new Dice(1));
    private Node node;
    private Link link;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
    void aPowerCutTakesOnlyTheEndOfWhatFollowedTheLastSync(long seed) {
        Dice dice = new Dice(seed);
        disk = new FakeDisk(dice.fork());
        start();
        int synced = dice.below(40);
        int sent = synced + dice.between(1, 40);
        publish(0, synced);
        runBackground();
        publish(synced, sent);

        List<Integer> left = cutPowerAndDrain();

        assertThat(left)
                .hasSizeBetween(synced, sent)
                .isEqualTo(IntStream.range(0, left.size()).boxed().toList());
    }

    @Test
    void aCheckpointDoesNotOutlastItsJournal() {
        start();
        publish(0, 5);
        clock.millis += 60_000;
        work();

        assertThat(cutPowerAndDrain()).hasSize(5);
    }

    @Test
    void aFailedSyncStopsTheNode() {
        start();
        runBackground();
        disk.failSync(1);
        publish(0, 1);
        runBackground();

        assertThatThrownBy(node::step).isInstanceOf(UncheckedIOException.class);
    }

    private void start() {
        Journal.Opener journal = (checkpointIndex, sizes, listener) -> LocalJournal.express(
                new JournalFolder(disk, new Journal.Sizes(32 << 10, 2, 0), background::add, new Random(1)),
                1,
                checkpointIndex,
                listener::onFailure);
        node = new Node(
                new Platform(
                        disk,
                        tables,
                        journal,
                        clock,
                        Runnable::run,
                        Runnable::run,
                        Runnable::run,
                        new Random(clock.millis++)),
                new NodeSettings(
                        1,
                        new Configure(List.of("/"), 0, 1_000, StreamRules.STANDARD),
                        Set.of(),
                        Budgets.forMachine(256 << 20, 256 << 20, 1),
                        ActivityLimits.OFF),
                () -> {});
        work();
        link = node.connect(new Connect("/", "guest"), () -> {});
        ask(new OpenSession());
        ask(DECLARE);
    }

    /** Each in a batch of its own, and confirmed. A body's length tells its number. */
    private void publish(int from, int to) {
        for (int number = from; number < to; number++) {
            Message message = messages.create(new Address("", "q"), new byte[1_000 + number]);
            assertThat(ask(new Publish(message, false, true))).isInstanceOf(Effect.Accepted.class);
        }
    }

    private List<Integer> cutPowerAndDrain() {
        background.clear();
        disk.cutPower();
        start();
        List<Integer> numbers = new ArrayList<>();
        while (ask(new Get("q", true)) instanceof Effect.Delivery delivery) {
            numbers.add(delivery.message().body().size() - 1_000);
        }
        return numbers;
    }

    /** Returns the last effect. */
    private Effect ask(Command command) {
        link.submit(1, command);
        link.flush();
        work();
        Effect last = null;
        for (Effect effect = link.poll(); effect != null; effect = link.poll()) {
            last = effect;
            while (link.hasBody()) {
                link.pollBody();
            }
        }
        return last;
    }

    private void work() {
        while (node.step()) {
            clock.millis++;
        }
    }

    private void runBackground() {
        while (!background.isEmpty()) {
            background.remove().run();
        }
    }

    private static final class Clock implements TimeSource {
        private long millis = 1;

        @Override
        public long wallMillis() {
            return millis;
        }

        @Override
        public long monotonicNanos() {
            return millis * 1_000_000;
        }
    }
}
