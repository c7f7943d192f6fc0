package io.millrace.sim;

import static io.millrace.sim.Messages.fields;

import io.millrace.engine.command.Barrier;
import io.millrace.engine.command.Cancel;
import io.millrace.engine.command.CloseSession;
import io.millrace.engine.command.Commit;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.FailSession;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.InspectExchange;
import io.millrace.engine.command.InspectQueue;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Rollback;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.SetPrefetch;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.queue.PauseQueue;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.store.StoredBody;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What applications do. A new feature is one more action here, and one more rule in {@link Model}. */
final class Traffic implements Workload {
    private final Dice dice;
    private final String host;
    private final boolean modelled;
    private final Messages messages;
    private final History history;
    private final Declarations declarations;
    private final Choices<Consumer<Client.Session>> actions;
    private final Map<String, DeclareQueue> queues = new HashMap<>();
    private final List<DeclareExchange> exchanges;
    private final List<SetBinding> bindings = new ArrayList<>();
    private final int ttlRarity;
    private final int largeRarity;
    private final int delayRarity;
    private final int groups;
    private int lastTag;

    /** Outside the model's host, dead letters go anywhere, in loops too, and some commands are nonsense. */
    Traffic(Dice dice, String host, Messages messages, History history) {
        this.history = history;
        this.dice = dice;
        this.host = host;
        this.modelled = host.equals(Model.HOST);
        this.messages = messages;
        this.declarations = new Declarations(dice, modelled);
        this.exchanges =
                Declarations.EXCHANGES.stream().map(declarations::exchange).toList();
        this.ttlRarity = dice.pick(1, 3, 20, 1_000);
        this.largeRarity = dice.pick(3, 10, 100);
        this.delayRarity = dice.pick(2, 5, 50);
        this.groups = dice.pick(1, 3, 10);
        this.actions = new Choices<Consumer<Client.Session>>(dice)
                .always(20, this::publish)
                .always(12, this::settle)
                .often(4, this::consume)
                .often(6, this::get)
                .often(4, this::bind)
                .often(3, this::transact)
                .often(3, this::setPrefetch)
                .often(2, this::cancel)
                .often(2, this::inspect)
                .often(
                        2,
                        session -> session.line().call(new PauseQueue(dice.among(Declarations.QUEUES), dice.oneIn(5))))
                .often(1, this::unbind)
                .often(1, session -> session.send(new PurgeQueue(declared(session))))
                .often(1, this::deleteQueue)
                .often(1, this::deleteExchange)
                .often(1, this::endSession);
        if (modelled) {
            actions.often(1, session -> session.send(flakyBinding(dice.flip()))).often(1, this::readSink);
        } else {
            Nonsense nonsense = new Nonsense(dice, messages);
            actions.often(8, new NonsenseDialogues(dice, nonsense.requests())::act);
            NonsenseShares shares = new NonsenseShares(dice);
            NonsenseTopics topics = new NonsenseTopics(dice, messages);
            actions.often(8, session -> session.send(nonsense.command()))
                    .often(6, session -> shares.act(session.line()))
                    .often(8, topics::act)
                    .often(
                            15,
                            session -> Stream.generate(nonsense::call).limit(4).forEach(session::send));
        }
    }

    @Override
    public String host() {
        return host;
    }

    @Override
    public void greet(Client.Session session) {
        exchanges.forEach(session::send);
        if (modelled) {
            declareSinks(session);
        }
        bind(session);
        if (dice.flip()) {
            session.send(new SetPrefetch(dice.between(1, 5), SetPrefetch.Scope.NEW_CONSUMERS));
        }
    }

    @Override
    public void act(Client.Session session) {
        actions.draw().accept(session);
    }

    @Override
    public void drain(Client client) {
        if (!modelled) {
            // A dead letter that would loop is kept for ever.
            deleteQueues(client);
            return;
        }
        Client.Session session = client.openSession();
        declareSinks(session);
        session.send(flakyBinding(true));
        queues().forEach(name -> client.line().call(new PauseQueue(name, false)));
        ModelDeadLetters.SINKS.forEach(sink -> session.send(new Consume(sink, sink, true, false, Fields.EMPTY)));
        queues().forEach(name -> client.openSession().send(new Consume(name, name, true, false, Fields.EMPTY)));
    }

    @Override
    public List<String> queues() {
        return modelled ? Declarations.QUEUES : Nonsense.NAMES;
    }

    private void publish(Client.Session session) {
        if (session.mayPublish()) {
            publishes(dice.flip() ? declared(session) : dice.among(Declarations.QUEUES), !dice.oneIn(4))
                    .forEach(session::send);
        }
    }

    private List<Publish> publishes(String queue, boolean confirm) {
        return Stream.generate(() -> new Publish(message(queue), dice.oneIn(4), confirm))
                .limit(dice.pick(1, 1, 2, 3, 8))
                .toList();
    }

    private Message message(String queue) {
        String exchange = dice.flip() ? "" : dice.among(Declarations.EXCHANGES);
        String key = exchange.isEmpty() ? queue : declarations.key();
        Address address = dice.oneIn(8)
                ? new Address(exchange, key, List.of(declarations.key()), List.of(dice.among(Declarations.QUEUES)))
                : new Address(exchange, key);
        long ttlMillis = declarations.allowsDeadlines() && dice.oneIn(ttlRarity)
                ? dice.pick(0, 20, 200, 200, 2_000, 50_000)
                : Envelope.NO_TTL;
        return messages.create(address, headers(), dice.pick(0, 0, 1, 5, 9, 255), ttlMillis, dice.bytes(bodySize()));
    }

    private Fields headers() {
        Fields headers = declarations.headers();
        if (!dice.oneIn(5)) {
            headers = headers.with("x-group-id", Value.of("g" + dice.below(groups)));
        }
        if (dice.flip()) {
            headers = headers.with("x-dedup-id", Value.of("d" + dice.below(10)));
        }
        if (declarations.allowsWaits() && dice.oneIn(delayRarity)) {
            long millis = dice.pick(-1, 0, 1, 30, 300, 3_000);
            String name = dice.pick("x-deliver-after", "x-deliver-at", "x-delay");
            headers = headers.with(name, Value.of(name.endsWith("-at") ? history.timeMillis() + millis : millis));
        }
        return headers;
    }

    /** Some lie just at the limits of a segment's inline bodies and chunks. */
    private int bodySize() {
        if (!dice.oneIn(largeRarity)) {
            return dice.below(100);
        }
        // Loops multiply a large body's work beyond what one batch does, and that would hold up the model's host.
        return modelled && dice.oneIn(12)
                ? StoredBody.CHUNK_BYTES * dice.between(1, 2) + dice.pick(0, 1, 5_000)
                : dice.pick(2_048, 2_049, 3_000, 6_000);
    }

    private void consume(Client.Session session) {
        String queue = declared(session);
        Fields arguments = dice.pick(
                Fields.EMPTY,
                Fields.EMPTY,
                fields("x-priority", dice.between(-1, 1)),
                declarations.allowsDeadlines() ? fields("x-consumer-timeout", dice.pick(200, 5_000)) : Fields.EMPTY);
        if (dice.oneIn(4)) {
            arguments = NaiveSelector.addTo(arguments, dice);
        }
        if (dice.oneIn(3)) {
            setPrefetch(session);
        }
        session.send(new Consume(queue, "c" + ++lastTag, dice.oneIn(6), dice.oneIn(12), arguments));
    }

    private void get(Client.Session session) {
        Get get = new Get(declared(session), dice.oneIn(4));
        Collections.nCopies(dice.between(1, 4), get).forEach(session::send);
    }

    private void readSink(Client.Session session) {
        String sink = dice.among(ModelDeadLetters.SINKS);
        session.send(dice.flip() ? new Get(sink, true) : new Consume(sink, "c" + ++lastTag, true, false, Fields.EMPTY));
    }

    private void settle(Client.Session session) {
        for (int left = dice.between(1, 3); left > 0; left--) {
            settleSome(session, false);
        }
    }

    private void settleSome(Client.Session session, boolean staged) {
        if (!session.leases.isEmpty()) {
            long lease = dice.among(session.leases);
            boolean andEarlier = dice.oneIn(3);
            Outcome outcome = dice.pick(Outcome.ACCEPT, Outcome.ACCEPT, Outcome.RETURN, Outcome.RETURN, Outcome.REJECT);
            session.leases.removeIf(other -> other == lease || (andEarlier && other < lease));
            session.send(new Settle(lease, andEarlier, outcome, staged));
        }
    }

    /** It may leave the transaction open, for a later action to end. */
    private void transact(Client.Session session) {
        settleSome(session, true);
        if (dice.flip() && session.mayPublish()) {
            session.send(new Commit(publishes(dice.among(Declarations.QUEUES), false)));
        } else if (dice.oneIn(3)) {
            session.send(new Rollback());
        }
    }

    private void setPrefetch(Client.Session session) {
        session.send(new SetPrefetch(dice.pick(0, 1, 2, 10), dice.pick(SetPrefetch.Scope.values())));
    }

    private void cancel(Client.Session session) {
        if (!session.tags.isEmpty()) {
            session.send(new Cancel(session.tags.remove(dice.below(session.tags.size()))));
        }
    }

    private void inspect(Client.Session session) {
        session.send(dice.pick(
                new InspectQueue(dice.among(Declarations.QUEUES)),
                new InspectExchange(dice.among(Declarations.EXCHANGES)),
                new Barrier()));
    }

    private void bind(Client.Session session) {
        SetBinding binding = dice.oneIn(5)
                ? declarations.binding(dice.among(Declarations.EXCHANGES), true)
                : declarations.binding(declared(session), false);
        bindings.add(binding);
        session.send(binding);
    }

    private void unbind(Client.Session session) {
        SetBinding old = dice.among(bindings);
        session.send(
                new SetBinding(false, old.source(), old.destination(), old.toExchange(), old.key(), old.arguments()));
    }

    private void deleteQueue(Client.Session session) {
        String name = dice.among(Declarations.QUEUES);
        if (dice.oneIn(4)) {
            session.send(new DeleteQueue(name, dice.flip(), dice.flip()));
        } else {
            session.send(new DeleteQueue(name, false, false));
            if (dice.oneIn(3)) {
                queues.remove(name);
            }
        }
    }

    private void deleteExchange(Client.Session session) {
        DeclareExchange exchange = dice.among(exchanges);
        session.send(new DeleteExchange(exchange.name(), dice.oneIn(4)));
        if (!dice.oneIn(4)) {
            session.send(exchange);
        }
    }

    private void endSession(Client.Session session) {
        session.send(dice.flip() ? new CloseSession() : new FailSession(new Refusal(Refusal.Reason.NOT_ALLOWED, "no")));
    }

    /** Declares a queue before using it, as applications do. */
    private String declared(Client.Session session) {
        boolean own = dice.oneIn(10);
        String name = own ? "own-" + session.user() : dice.among(Declarations.QUEUES);
        DeclareQueue.Access access = own
                ? dice.pick(DeclareQueue.Access.EXCLUSIVE, DeclareQueue.Access.REPLIES)
                : DeclareQueue.Access.SHARED;
        session.send(queues.computeIfAbsent(name, absent -> declarations.queue(name, access)));
        return name;
    }

    private static void declareSinks(Client.Session session) {
        session.send(new DeclareExchange(Declarations.DEAD, "fanout", true, false, true, Fields.EMPTY));
        session.send(new DeclareExchange(Declarations.FLAKY, "fanout", true, false, true, Fields.EMPTY));
        for (String sink : ModelDeadLetters.SINKS) {
            session.send(new DeclareQueue(sink, DeclareQueue.Access.SHARED, true, false, Fields.EMPTY));
            session.send(new SetBinding(true, Declarations.DEAD, sink, false, "", Fields.EMPTY));
        }
    }

    private static SetBinding flakyBinding(boolean present) {
        return new SetBinding(present, Declarations.FLAKY, Declarations.DEAD, true, "", Fields.EMPTY);
    }
}
