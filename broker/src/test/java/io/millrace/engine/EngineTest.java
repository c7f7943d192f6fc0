package io.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.Barrier;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.CloseSession;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Commit;
import io.millrace.engine.command.Configure;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.GrantWindow;
import io.millrace.engine.command.InspectQueue;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.command.Register;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.Submission;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.engine.core.Context;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Message;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFile;
import io.millrace.sim.Messages;
import io.millrace.store.Checkpoint;
import io.millrace.store.Store;
import io.millrace.store.activity.Recorder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EngineTest {
    private static final Command DECLARE = new DeclareQueue("q", DeclareQueue.Access.SHARED, true, false, Fields.EMPTY);

    /** No front end lets a message without properties through, and routing it by its headers throws. */
    private static final Command POISON = new Publish(
            new Message(
                    new Envelope(Format.AMQP_091, new Address("amq.headers", ""), 0, -1, new byte[0]),
                    new Body.InMemory(new byte[0])),
            false,
            true);

    private final FakeDisk disk = new FakeDisk(new Dice(1));
    private final FakeTableFile table = new FakeTableFile();
    private final List<Effect> effects = new ArrayList<>();
    private Store store;
    private Engine engine;
    private long nowMillis;

    @Test
    void aReplayThatGivesOtherEffectsStops() {
        startWithASession(Set.of());
        Batch written = new Batch(0, engine.appliedIndex(), engine.digest() + 1, List.of());

        assertThatThrownBy(() -> engine.apply(2, written)).hasMessageContaining("batch 1 gave other effects");
    }

    @Test
    void aCommandThatThrowsIsNamed() {
        startWithASession(Set.of());

        assertThatThrownBy(() -> submit(1, 1, DECLARE, POISON))
                .isInstanceOfSatisfying(
                        CommandFailedException.class,
                        e -> assertThat(e.command()).isEqualTo("2:2"))
                .hasMessageContaining("PUBLISH");
    }

    @Test
    void aSkippedCommandLeavesItsNeighboursAlone() {
        startWithASession(Set.of("2:2"));

        submit(1, 1, DECLARE, POISON, new Barrier());

        assertThat(effects).containsExactly(new Effect.QueueStatus(1, "q", 0, 0), new Effect.Done(1));
    }

    @Test
    void aSkippedTimerDoesNotFireAgain() {
        startWithASession(Set.of("3:1"));
        submit(1, 1, new DeclareQueue("q", DeclareQueue.Access.SHARED, true, false, Messages.fields("x-expires", 10)));

        nowMillis += 10;
        submit(1, 2);

        assertThat(engine.nextDueMillis()).isEqualTo(Long.MAX_VALUE);
        submit(1, 3, new PurgeQueue("q"));
        assertThat(effects).endsWith(new Effect.Count(1, 0));
    }

    @Test
    void moreReturnsThanABatchHasTimeForStillKeepTheirPlaces() {
        int count = 25_000;
        Command publish = publishTo("", "q");
        startWithASession(Set.of());
        submit(1, 1, DECLARE, new GrantWindow(1L << 40), new Consume("q", "first", false, false, Fields.EMPTY));
        submit(1, 2, Collections.nCopies(count, publish).toArray(Command[]::new));
        submit(1, 3, new CloseSession(), new OpenSession(), publish);
        checkpoint();
        open(Set.of());
        effects.clear();

        submit(1, 4, new InspectQueue("q"), new Consume("q", "second", true, false, Fields.EMPTY));
        submit(1, 5);

        assertThat(effects.get(0)).isEqualTo(new Effect.QueueStatus(1, "q", count + 1, 0));
        assertThat(effects.stream().skip(2).map(effect -> ((Effect.Delivery) effect).offset()))
                .hasSize(count + 1)
                .isSorted();
    }

    @Test
    void aLargeBodyInManyQueuesCountsOnceTowardACheckpoint() {
        int size = 1 << 20;
        startWithASession(Set.of());
        for (int queue = 1; queue <= 10; queue++) {
            declareFanoutQueue(queue);
        }

        submit(
                1,
                11,
                new Publish(new Messages().create(new Address("amq.fanout", ""), new byte[size]), false, false),
                new PurgeQueue("q1"));

        assertThat(store.unsavedBytes()).isBetween((long) size, 2L * size);
    }

    @Test
    void aQueueThatExpiredDuringDowntimeFirstDeadLettersWhatARestoredLeasePushesOut() {
        startWithASession(Set.of());
        Fields arguments = Messages.fields(
                "x-max-length", 1, "x-expires", 2_000, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "q");
        submit(
                1,
                1,
                DECLARE,
                new DeclareQueue("small", DeclareQueue.Access.SHARED, true, false, arguments),
                publishTo("", "small"),
                new Get("small", false),
                publishTo("", "small"));

        nowMillis += 60_000;
        submit(2, 0, new Register(Engine.FEATURE_LEVEL));
        submit(2, 1, new Connect("/", "guest"), new OpenSession(), new InspectQueue("q"));

        assertThat(effects).endsWith(new Effect.QueueStatus(1, "q", 1, 0));
    }

    @Test
    void aLongDowntimeIsNotBlamedOnTheConsumers() {
        startWithASession(Set.of());
        Fields arguments = Messages.fields("x-consumer-timeout", 1_000, "x-delivery-limit", 0);
        submit(
                1,
                1,
                new DeclareQueue("q", DeclareQueue.Access.SHARED, true, true, arguments),
                new GrantWindow(1 << 20),
                new Consume("q", "tag", false, false, Fields.EMPTY),
                publishTo("", "q"));

        nowMillis += 60_000;
        submit(2, 0, new Register(Engine.FEATURE_LEVEL));
        submit(2, 1, new Connect("/", "guest"), new OpenSession(), new InspectQueue("q"));

        assertThat(effects).endsWith(new Effect.QueueStatus(1, "q", 1, 0));
    }

    @Test
    void aConsumerWithoutPrefetchStopsAtTheLeaseLimitAndGoesOnAsItSettles() {
        startWithASession(Set.of());
        submit(
                1,
                1,
                new Configure(List.of(), 0, 1_200, StreamRules.STANDARD),
                DECLARE,
                new GrantWindow(1L << 40),
                new Consume("q", "tag", false, false, Fields.EMPTY));
        submit(1, 2, Collections.nCopies(2_000, publishTo("", "q")).toArray(Command[]::new));

        submit(1, 3, new Settle(50, true, Outcome.ACCEPT, false), new InspectQueue("q"));
        assertThat(effects).endsWith(new Effect.QueueStatus(1, "q", 750, 1));

        submit(1, 4, new Get("q", false));
        assertThat(effects.get(effects.size() - 1).toString()).contains("limit of 1200 unacknowledged");
    }

    @Test
    void keptDeadLettersDoNotBlockTheirOwnWayBack() {
        startWithASession(Set.of());
        Fields arguments = Messages.fields(
                "x-max-length",
                1,
                "x-overflow",
                "reject-publish",
                "x-dead-letter-exchange",
                "",
                "x-dead-letter-strategy",
                "at-least-once");
        submit(
                1,
                1,
                new DeclareQueue("q", DeclareQueue.Access.SHARED, true, false, arguments),
                publishTo("", "q"),
                new Get("q", false),
                publishTo("", "q"),
                new Settle(1, false, Outcome.REJECT, false),
                new Get("q", true));

        nowMillis += 1_000;
        submit(1, 2, new InspectQueue("q"));

        assertThat(effects).endsWith(new Effect.QueueStatus(1, "q", 1, 0));
    }

    @Test
    void aTransactionOfTooManyCopiesIsRefused() {
        startWithASession(Set.of());
        for (int queue = 1; queue <= 101; queue++) {
            declareFanoutQueue(queue);
        }

        submit(1, 102, new Commit(Collections.nCopies(10_000, publishTo("amq.fanout", ""))));

        assertThat(effects.get(effects.size() - 1).toString()).contains("nothing was committed", "1000000");
    }

    @Test
    void onlyAnOriginsNextSubmissionIsAppliedEvenAfterARestart() {
        startWithASession(Set.of());
        submit(1, 1, new Barrier());
        checkpoint();
        open(Set.of());

        submit(1, 1, DECLARE);
        submit(1, 3, DECLARE);
        submit(1, 0, DECLARE);
        submit(2, 2, DECLARE);
        submit(1, 2, new Barrier());

        assertThat(effects).containsExactly(new Effect.Done(1), new Effect.Done(1));
    }

    @Test
    void aNewIncarnationEndsTheOldOneAndItsClients() {
        startWithASession(Set.of());

        submit(2, 0, new Register(Engine.FEATURE_LEVEL));
        submit(1, 1, new Connect("/", "late"));

        assertThat(effects).containsExactly(new Effect.Disconnected(Parcel.NO_SESSION));
    }

    @Test
    void aJournalOfANewerFeatureLevelIsRefused() {
        open(Set.of());

        assertThatThrownBy(() -> submit(1, 0, new Register(Engine.FEATURE_LEVEL + 1)))
                .hasMessageContaining("feature level " + (Engine.FEATURE_LEVEL + 1));
    }

    @Test
    void aCheckpointOfANewerFeatureLevelIsRefused() {
        store = newStore();
        new Context(store, (client, effect) -> {}, Recorder.off())
                .progress()
                .raiseFeatureLevel(Engine.FEATURE_LEVEL + 1);
        checkpoint(0);

        assertThatThrownBy(() -> open(Set.of())).hasMessageContaining("feature level " + (Engine.FEATURE_LEVEL + 1));
    }

    @Test
    void aQueueThatExpiredDuringDowntimeFirstDeadLettersWhatExpiredInIt() {
        startWithASession(Set.of());
        Fields arguments = Messages.fields(
                "x-message-ttl",
                1_000,
                "x-expires",
                2_000,
                "x-dead-letter-exchange",
                "",
                "x-dead-letter-routing-key",
                "q");
        submit(
                1,
                1,
                DECLARE,
                new DeclareQueue("delay", DeclareQueue.Access.SHARED, true, false, arguments),
                new Publish(new Messages().create(new Address("", "delay"), new byte[1]), false, false));
        effects.clear();

        nowMillis += 60_000;
        submit(1, 2, DECLARE, new InspectQueue("delay"));

        assertThat(effects.get(0)).isEqualTo(new Effect.QueueStatus(1, "q", 1, 0));
        assertThat(effects.get(1)).isInstanceOf(Effect.Refused.class);
    }

    private static Publish publishTo(String exchange, String key) {
        return new Publish(new Messages().create(new Address(exchange, key), new byte[1]), false, false);
    }

    private void declareFanoutQueue(int sequence) {
        String name = "q" + sequence;
        submit(
                1,
                sequence,
                new DeclareQueue(name, DeclareQueue.Access.SHARED, true, false, Fields.EMPTY),
                new SetBinding(true, "amq.fanout", name, false, "", Fields.EMPTY));
    }

    private void startWithASession(Set<String> skipped) {
        open(skipped);
        submit(
                1,
                0,
                new Register(Engine.FEATURE_LEVEL),
                new Configure(List.of("/"), 0, 1_000_000, StreamRules.STANDARD),
                new Connect("/", "guest"),
                new OpenSession());
        effects.clear();
    }

    private void open(Set<String> skipped) {
        store = newStore();
        engine = new Engine(store, (client, effect) -> effects.add(effect), skipped);
    }

    private Store newStore() {
        return new Store(disk, table, new Store.Sizes(0, 1));
    }

    private void submit(long incarnation, long sequence, Command... commands) {
        Submission submission = new Submission(1, incarnation, sequence, List.of(new Parcel(1, 1, List.of(commands))));
        engine.apply(
                engine.appliedIndex() + 1,
                new Batch(nowMillis, engine.appliedIndex(), engine.digest(), List.of(submission)));
    }

    private void checkpoint() {
        checkpoint(engine.appliedIndex());
    }

    private void checkpoint(long index) {
        Checkpoint checkpoint = store.beginCheckpoint(index, 0);
        checkpoint.capture(Integer.MAX_VALUE);
        checkpoint.write();
    }
}
