package io.millrace.sim;

import static io.millrace.sim.Messages.fields;

import io.millrace.engine.command.Cancel;
import io.millrace.engine.command.CloseSession;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.queue.RewindQueue;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.List;
import java.util.function.Consumer;

/** What workers do with queues on streams, and consumers with the streams themselves. {@link ModelFeeds} judges it. */
final class FeedTraffic {
    static final List<String> QUEUES = List.of("f0", "f1");

    private final Dice dice;
    private final List<String> streams;
    private final List<DeclareQueue> queues;
    private final Choices<Consumer<Client.Session>> actions;
    private int lastTag;

    FeedTraffic(Dice dice, List<String> streams) {
        this.dice = dice;
        this.streams = streams;
        this.queues = QUEUES.stream().map(this::queue).toList();
        this.actions = new Choices<Consumer<Client.Session>>(dice)
                .always(20, this::settle)
                .always(8, session -> session.send(new Get(declared(session), dice.flip())))
                .often(3, session -> consume(session, declared(session), Fields.EMPTY))
                .often(2, session -> consume(session, dice.among(streams), fields("x-stream-offset", position())))
                .often(2, this::cancel)
                .often(1, session -> session.line().call(new RewindQueue(dice.among(QUEUES), position())))
                .often(1, session -> session.send(new PurgeQueue(declared(session))))
                .often(1, session -> session.send(new DeleteQueue(dice.among(QUEUES), false, false)))
                .often(1, session -> session.send(new CloseSession()));
    }

    void act(Client.Session session) {
        actions.draw().accept(session);
    }

    private DeclareQueue queue(String name) {
        Fields arguments = fields(
                "x-source-stream", dice.among(streams), "x-stream-offset", position(), "x-ordered-groups", dice.flip());
        return new DeclareQueue(name, DeclareQueue.Access.SHARED, true, false, arguments);
    }

    private Value position() {
        return dice.pick(Value.of("first"), Value.of("next"), Value.of(dice.below(20)));
    }

    private String declared(Client.Session session) {
        DeclareQueue queue = dice.among(queues);
        session.send(queue);
        return queue.name();
    }

    private void consume(Client.Session session, String name, Fields arguments) {
        session.send(new Consume(name, "c" + ++lastTag, dice.oneIn(4), false, arguments));
    }

    private void cancel(Client.Session session) {
        if (!session.tags.isEmpty()) {
            session.send(new Cancel(session.tags.remove(dice.below(session.tags.size()))));
        }
    }

    private void settle(Client.Session session) {
        for (int left = dice.between(1, 5); left > 0 && !session.leases.isEmpty(); left--) {
            long lease = session.leases.remove(dice.below(session.leases.size()));
            session.send(new Settle(
                    lease, false, dice.pick(Outcome.ACCEPT, Outcome.ACCEPT, Outcome.RETURN, Outcome.REJECT), false));
        }
    }
}
