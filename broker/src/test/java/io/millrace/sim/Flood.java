package io.millrace.sim;

import static io.millrace.sim.Messages.fields;
import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.Settle;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import io.millrace.message.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** So many messages expire, overflow or come back at once that the work has to be spread over several batches. */
final class Flood implements Workload {
    private static final String HOST = "flood";
    private static final int MESSAGES = 10_500;

    /** Nothing here is ever dropped, so each confirmed message is consumed exactly once in the end. */
    static final class Tally implements Check {
        private final Set<Long> clients = new HashSet<>();
        private final Set<Long> owed = new HashSet<>();

        @Override
        public void observe(Step step) {
            if (step.command() instanceof Connect connect
                    && connect.virtualHost().equals(HOST)) {
                clients.add(step.client());
            } else if (step.command() instanceof Connect) {
                // A node that has started again uses the same numbers.
                clients.remove(step.client());
            } else if (step.command() instanceof Publish publish
                    && clients.contains(step.client())
                    && step.answer(Effect.Accepted.class) != null) {
                owed.add(Messages.id(publish.message()));
            }
            for (Heard heard : step.effects()) {
                if (heard.effect() instanceof Effect.Delivery delivery
                        && clients.contains(heard.client())
                        && delivery.consumerTag() != null) {
                    check(owed.remove(Messages.id(delivery.message())), "a message was doubled", heard);
                }
            }
        }

        @Override
        public void finish() {
            check(owed.isEmpty(), "messages were lost", owed.size());
        }
    }

    private final Dice dice;
    private final Messages messages;
    private final DeclareQueue source;
    private final DeclareQueue sink = new DeclareQueue("out", DeclareQueue.Access.SHARED, true, false, Fields.EMPTY);
    private int turns;

    Flood(Dice dice, Messages messages) {
        this.dice = dice;
        this.messages = messages;
        Fields arguments = dice.pick(
                        fields("x-message-ttl", 500),
                        fields("x-max-length", 5),
                        fields("x-delivery-limit", 1),
                        fields())
                .with("x-dead-letter-exchange", Value.of(""))
                .with("x-dead-letter-routing-key", Value.of(sink.name()))
                .with("x-dead-letter-strategy", Value.of("at-least-once"));
        this.source = new DeclareQueue("in", DeclareQueue.Access.SHARED, true, false, arguments);
    }

    @Override
    public String host() {
        return HOST;
    }

    @Override
    public void act(Client.Session session) {
        if (turns++ == 0) {
            flood(session);
        } else if (dice.oneIn(30)) {
            session.send(sink);
        } else if (dice.oneIn(10)) {
            session.send(new Settle(0, true, dice.pick(Outcome.RETURN, Outcome.REJECT), false));
        } else {
            session.send(dice.flip() ? source : new Get(source.name(), false));
        }
    }

    @Override
    public void drain(Client client) {
        Client.Session session = client.openSession();
        for (DeclareQueue queue : List.of(source, sink)) {
            session.send(queue);
            session.send(new Consume(queue.name(), queue.name(), true, false, Fields.EMPTY));
        }
    }

    @Override
    public List<String> queues() {
        return List.of(source.name(), sink.name());
    }

    private void flood(Client.Session session) {
        boolean leased = dice.flip();
        boolean expiresOutOfTurn = dice.flip();
        session.send(source);
        for (int i = 0; i < MESSAGES; i++) {
            long ttlMillis = expiresOutOfTurn && i > 0 ? 400 : Envelope.NO_TTL;
            Message message = messages.create(new Address("", source.name()), Fields.EMPTY, 0, ttlMillis, new byte[1]);
            session.send(new Publish(message, false, true));
            if (leased) {
                session.send(new Get(source.name(), false));
            }
        }
    }
}
