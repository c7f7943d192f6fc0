package io.millrace.sim;

import static io.millrace.sim.Messages.fields;

import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.queue.CancelRedrive;
import io.millrace.engine.command.queue.StartRedrive;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Messages that are hashed, rejected, caught and redriven, but never dropped. {@link Whereabouts} judges it. */
final class Detours implements Workload {
    static final String HOST = "detours";
    static final String DEAD = "dead";
    static final String LOST = "lost";

    /** The last of them is soon full. */
    static final List<String> WORK = List.of("w0", "w1", "w2");

    static final List<String> QUEUES =
            Stream.concat(WORK.stream(), Stream.of(DEAD, LOST)).toList();
    static final String HASHING = "hashing";
    static final String NOWHERE = "nowhere";
    static final String COLOUR = "colour";

    private final Dice dice;
    private final Messages messages;
    private final Choices<Consumer<Client.Session>> actions;

    Detours(Dice dice, Messages messages) {
        this.dice = dice;
        this.messages = messages;
        this.actions = new Choices<Consumer<Client.Session>>(dice)
                .always(6, this::publish)
                .always(20, this::work)
                .always(5, session -> session.line().call(plan()))
                .often(
                        1,
                        session -> session.line().call(new CancelRedrive(dice.pick(DEAD, LOST), CancelRedrive.CURRENT)))
                .often(8, this::bind)
                .often(3, session -> session.send(new Get(dice.pick(DEAD, LOST), true)));
    }

    @Override
    public String host() {
        return HOST;
    }

    @Override
    public void greet(Client.Session session) {
        Fields work = fields("x-dead-letter-exchange", "", "x-dead-letter-routing-key", DEAD, "x-max-priority", 1);
        declare(session, WORK.get(0), work);
        declare(session, WORK.get(1), work);
        declare(
                session,
                WORK.get(2),
                work.with("x-max-length", Value.of(3)).with("x-overflow", Value.of("reject-publish")));
        declare(session, DEAD, fields("x-max-priority", 1));
        declare(session, LOST, fields("x-catch-all", true));
        session.send(new DeclareExchange(HASHING, "x-consistent-hash", true, false, false, Fields.EMPTY));
    }

    @Override
    public void act(Client.Session session) {
        actions.draw().accept(session);
    }

    @Override
    public void drain(Client client) {
        QUEUES.forEach(name -> client.openSession().send(new Consume(name, name, true, false, Fields.EMPTY)));
    }

    @Override
    public List<String> queues() {
        return QUEUES;
    }

    private void publish(Client.Session session) {
        for (int left = dice.between(1, 4); left > 0 && session.mayPublish(); left--) {
            Address address = dice.flip()
                    ? new Address(HASHING, "k" + dice.below(3))
                    : new Address("", dice.oneIn(5) ? NOWHERE : dice.among(WORK));
            byte[] body = dice.bytes(dice.oneIn(10) ? 3_000 : 10);
            session.send(new Publish(
                    messages.create(address, fields(COLOUR, colour()), dice.below(2), Envelope.NO_TTL, body),
                    false,
                    true));
        }
    }

    /** It settles all that it holds without waiting to hear of it, so that messages go round often. */
    private void work(Client.Session session) {
        Collections.nCopies(dice.between(1, 3), new Get(dice.among(WORK), false))
                .forEach(session::send);
        if (!dice.oneIn(5)) {
            session.send(new Settle(
                    0, true, dice.oneIn(4) ? dice.pick(Outcome.ACCEPT, Outcome.RETURN) : Outcome.REJECT, false));
        }
    }

    /** A queue always has the same weight. */
    private void bind(Client.Session session) {
        int index = dice.below(WORK.size());
        session.send(
                new SetBinding(!dice.oneIn(3), HASHING, WORK.get(index), false, index == 0 ? "2" : "1", Fields.EMPTY));
    }

    private StartRedrive plan() {
        SortedMap<String, String> filter = new TreeMap<>(dice.flip() ? Map.of() : Map.of(COLOUR, colour()));
        return new StartRedrive(
                dice.pick(DEAD, DEAD, LOST),
                dice.oneIn(4) ? dice.among(WORK) : null,
                filter,
                dice.pick(0, 0, 5, 100),
                dice.pick(0, 0, 1_000),
                dice.pick(0, 1, 1, 2));
    }

    private String colour() {
        return dice.pick("red", "green");
    }

    private static void declare(Client.Session session, String name, Fields arguments) {
        session.send(new DeclareQueue(name, DeclareQueue.Access.SHARED, true, false, arguments));
    }
}
