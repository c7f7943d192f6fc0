package io.millrace.engine.group;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.Engine;
import io.millrace.engine.command.Announce;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Call;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Configure;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Register;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.Submission;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.engine.core.Stored;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.GroupsView;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFile;
import io.millrace.store.Checkpoint;
import io.millrace.store.Store;
import io.millrace.store.table.Keys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** An engine whose groups are driven by hand, with time that passes only when told to. */
final class Bench {
    static final int NODE = 1;
    static final String GROUP = "readers";

    private final FakeDisk disk = new FakeDisk(new Dice(1));
    private final FakeTableFile table = new FakeTableFile();
    private final Map<Long, Reply> answers = new HashMap<>();
    private final Map<Integer, Long> sequences = new HashMap<>();
    private final Map<Integer, Long> incarnations = new HashMap<>();
    private final GroupRules rules;
    private Store store;
    private Engine engine;

    private long nowMillis;
    private long lastTicket;

    Bench(GroupRules rules) {
        this.rules = rules;
        open();
        register(NODE, true);
    }

    /** Starts a node, or starts it again. It has one client, whose number is that of the node. */
    void register(int node, boolean announces) {
        sequences.put(node, 0L);
        incarnations.merge(node, 1L, Long::sum);
        submit(
                node,
                new Register(Engine.FEATURE_LEVEL),
                new Configure(List.of("/"), 0, 1_000, StreamRules.STANDARD, rules),
                new Announce(new TreeMap<>(announces ? Map.of("PLAINTEXT", "localhost:1") : Map.of())),
                new Connect("/", ""));
    }

    /** Goes on from a checkpoint, with the clients still connected, as a replica does. */
    void restore() {
        Checkpoint checkpoint = store.beginCheckpoint(engine.appliedIndex(), 0);
        checkpoint.capture(Integer.MAX_VALUE);
        checkpoint.write();
        open();
    }

    void pass(long millis) {
        nowMillis += millis;
        while (engine.nextDueMillis() <= nowMillis) {
            apply(List.of());
        }
    }

    long send(int node, Request<?> request) {
        submit(node, new Call(++lastTicket, request));
        return lastTicket;
    }

    long send(Request<?> request) {
        return send(NODE, request);
    }

    /** Null while it waits. */
    Reply answerTo(long ticket) {
        return answers.get(ticket);
    }

    @SuppressWarnings("unchecked") // A refusal fails the test.
    <R extends Reply> R call(Request<R> request) {
        Reply reply = answerTo(send(request));
        assertThat(reply).isNotNull().isNotInstanceOf(Refusal.class);
        return (R) reply;
    }

    Refusal.Reason refusalOf(Request<?> request) {
        return ((Refusal) answerTo(send(request))).reason();
    }

    long createStream(String name, int partitions) {
        return call(new CreateStream(name, partitions, new TreeMap<>(), false)).id();
    }

    GroupsView groups() {
        return engine.view("/").groups();
    }

    GroupView group() {
        return groups().find(GROUP);
    }

    List<String> memberIds() {
        return group().membership().sessions().stream()
                .map(member -> member.ref().id())
                .toList();
    }

    int offsetRows() {
        return store.table()
                .scan(Keys.of(Stored.OFFSET_ROW), Keys.of(Stored.OFFSET_ROW + 1), Integer.MAX_VALUE)
                .size();
    }

    long digest() {
        return engine.digest();
    }

    private void open() {
        store = new Store(disk, table, new Store.Sizes(0, 1));
        engine = new Engine(
                store,
                (client, effect) -> {
                    if (effect instanceof Effect.Answer answer) {
                        assertThat(answers.put(answer.ticket(), answer.reply()))
                                .as("an earlier answer")
                                .isNull();
                    }
                },
                Set.of());
    }

    /** Each command passes through its stored form. */
    private void submit(int node, Command... commands) {
        long sequence = sequences.merge(node, 1L, Long::sum) - 1;
        apply(List.of(new Submission(
                node,
                incarnations.get(node),
                sequence,
                List.of(new Parcel(node, Parcel.NO_SESSION, List.of(commands))))));
    }

    private void apply(List<Submission> submissions) {
        Encoder stored = new Encoder();
        new Batch(nowMillis, engine.appliedIndex(), engine.digest(), submissions).write(stored);
        engine.apply(engine.appliedIndex() + 1, Batch.read(new Decoder(stored.toArray())));
    }
}
