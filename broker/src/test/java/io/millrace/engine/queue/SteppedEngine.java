package io.millrace.engine.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.engine.Engine;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Call;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Configure;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.GrantWindow;
import io.millrace.engine.command.InspectQueue;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.Register;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.Submission;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.HostView;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFile;
import io.millrace.sim.Messages;
import io.millrace.store.Checkpoint;
import io.millrace.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine with one session, on a clock that the test moves. A message is known by the text of its body. */
public final class SteppedEngine {
    private static final long START_MILLIS = 1_800_000_000_000L;

    private final FakeDisk disk = new FakeDisk(new Dice(1));
    private final FakeTableFile table = new FakeTableFile();
    private final Messages messages = new Messages();
    private final List<Effect> effects = new ArrayList<>();
    private Store store;
    private Engine engine;
    private long nowMillis = START_MILLIS;
    private long sequence;

    public SteppedEngine() {
        open();
        submit(
                new Register(Engine.FEATURE_LEVEL),
                new Configure(List.of("/"), 0, 1_000_000, StreamRules.STANDARD),
                new Connect("/", "guest"),
                new OpenSession(),
                new GrantWindow(1L << 40));
    }

    public static String text(Effect.Delivery delivery) {
        return new String(((Body.InMemory) delivery.message().body()).bytes(), UTF_8);
    }

    public static @Nullable Value header(Effect.Delivery delivery, String name) {
        return delivery.message().envelope().headers().get(name);
    }

    public long nowMillis() {
        return nowMillis;
    }

    public boolean isAtRest() {
        return engine.nextDueMillis() == Long.MAX_VALUE;
    }

    public HostView view() {
        return requireNonNull(engine.view("/"));
    }

    /** Applies one batch, and returns its effects. A refusal is thrown, and the session opened again. */
    public List<Effect> submit(Command... commands) {
        effects.clear();
        Submission submission = new Submission(1, 1, sequence++, List.of(new Parcel(1, 1, List.of(commands))));
        engine.apply(
                engine.appliedIndex() + 1,
                new Batch(nowMillis, engine.appliedIndex(), engine.digest(), List.of(submission)));
        List<Effect> answers = List.copyOf(effects);
        for (Effect effect : answers) {
            if (effect instanceof Effect.Refused refused) {
                submit(new OpenSession());
                throw thrown(refused.refusal());
            }
        }
        return answers;
    }

    @SuppressWarnings("unchecked") // The engine answers each request with the type that it names.
    public <R extends Reply> R call(Request<R> request) {
        Reply reply = only(Effect.Answer.class, submit(new Call(1, request))).reply();
        if (reply instanceof Refusal refusal) {
            throw thrown(refusal);
        }
        return (R) reply;
    }

    /** Lets time pass, with a batch whenever the engine asks for one. */
    public void pass(long millis) {
        long endMillis = nowMillis + millis;
        while (engine.nextDueMillis() <= endMillis) {
            nowMillis = Math.max(nowMillis, engine.nextDueMillis());
            submit();
        }
        nowMillis = endMillis;
    }

    /** Lets time pass without a batch, as while a node is down. */
    public void skip(long millis) {
        nowMillis += millis;
    }

    /** Goes on from a checkpoint, with a new engine. */
    public void reload() {
        Checkpoint checkpoint = store.beginCheckpoint(engine.appliedIndex(), 0);
        checkpoint.capture(Integer.MAX_VALUE);
        checkpoint.write();
        open();
    }

    public void declare(String queue, Object... arguments) {
        submit(new DeclareQueue(queue, DeclareQueue.Access.SHARED, true, false, Messages.fields(arguments)));
    }

    /** They go to the queue {@code dead}. */
    public void declareWithDeadLetters(String queue, Object... arguments) {
        declare("dead");
        Stream<Object> toDead = Stream.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead");
        declare(queue, Stream.concat(Stream.of(arguments), toDead).toArray());
    }

    public void declareExchange(String name, String type, Object... arguments) {
        submit(new DeclareExchange(name, type, true, false, false, Messages.fields(arguments)));
    }

    public void bind(String exchange, String queue, String key) {
        submit(new SetBinding(true, exchange, queue, false, key, Fields.EMPTY));
    }

    public Publish message(Address address, int priority, long ttlMillis, String text, Object... headers) {
        Fields fields = Messages.fields(headers);
        Message message = messages.create(address, fields, priority, ttlMillis, text.getBytes(UTF_8));
        return new Publish(new Message(message.envelope().withDelay(Delay.of(fields)), message.body()), false, true);
    }

    public Publish message(String queue, String text, Object... headers) {
        return message(new Address("", queue), 0, Envelope.NO_TTL, text, headers);
    }

    /** Returns whether it was confirmed. */
    public boolean publish(String queue, String text, Object... headers) {
        return submit(message(queue, text, headers)).contains(new Effect.Accepted(1, 1));
    }

    public void publishTo(String exchange, String key, String text, Object... headers) {
        submit(message(new Address(exchange, key), 0, Envelope.NO_TTL, text, headers));
    }

    /** The next message, on a lease. There must be one. */
    public Effect.Delivery get(String queue) {
        return only(Effect.Delivery.class, submit(new Get(queue, false)));
    }

    public void settle(Effect.Delivery delivery, Outcome outcome) {
        submit(new Settle(delivery.lease(), false, outcome, false));
    }

    /** Accepts all that can go now. */
    public List<String> drain(String queue) {
        List<String> texts = new ArrayList<>();
        while (submit(new Get(queue, true)).get(0) instanceof Effect.Delivery delivery) {
            texts.add(text(delivery));
        }
        return texts;
    }

    public long count(String queue) {
        return only(Effect.QueueStatus.class, submit(new InspectQueue(queue))).messages();
    }

    private void open() {
        store = new Store(disk, table, new Store.Sizes(1 << 20, 1 << 20));
        engine = new Engine(store, (client, effect) -> effects.add(effect), Set.of());
    }

    private static <T> T only(Class<T> type, List<Effect> effects) {
        return effects.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + type.getSimpleName() + " among " + effects));
    }

    private static RefusedException thrown(Refusal refusal) {
        return refusal.reason().because(refusal.text());
    }
}
