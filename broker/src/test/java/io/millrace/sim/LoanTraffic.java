package io.millrace.sim;

import static io.millrace.sim.Messages.fields;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.queue.Borrow;
import io.millrace.engine.command.queue.DefineQueue;
import io.millrace.engine.command.queue.Enqueue;
import io.millrace.engine.command.queue.LoanId;
import io.millrace.engine.command.queue.QueueChange;
import io.millrace.engine.command.queue.QueueRef;
import io.millrace.engine.command.queue.SettleLoans;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What SQS's applications do, with one standard queue and one that keeps order. {@link ModelLoans} judges it. */
final class LoanTraffic implements Workload {
    static final String HOST = "loans";
    static final String ORDERED = "ordered";
    static final List<String> QUEUES = List.of("standard", ORDERED);
    static final long WINDOW_MILLIS = 2_000;

    private final Dice dice;
    private final Messages messages;
    private final History history;
    private final Choices<Consumer<Client.Session>> actions;
    private long lastTicket;
    private int attempts;

    LoanTraffic(Dice dice, Messages messages, History history) {
        this.dice = dice;
        this.messages = messages;
        this.history = history;
        this.actions = new Choices<Consumer<Client.Session>>(dice)
                .always(6, this::enqueue)
                .always(10, this::borrow)
                .always(10, this::settle)
                .often(1, session -> session.send(new Get(dice.among(QUEUES), true)));
    }

    @Override
    public String host() {
        return HOST;
    }

    @Override
    public void greet(Client.Session session) {
        for (String name : QUEUES) {
            Fields arguments = fields("x-ordered-groups", name.equals(ORDERED), "x-dedup-window", WINDOW_MILLIS);
            call(session, new DefineQueue(name, arguments, new QueueChange(Fields.EMPTY, new TreeMap<>(), List.of())));
        }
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

    private void enqueue(Client.Session session) {
        if (session.mayPublish()) {
            call(
                    session,
                    new Enqueue(Stream.generate(this::item)
                            .limit(dice.between(1, 3))
                            .toList()));
        }
    }

    private Enqueue.Item item() {
        String queue = dice.among(QUEUES);
        Fields headers = fields(
                "x-group-id",
                "g" + dice.below(3),
                "x-dedup-id",
                "d" + dice.below(40),
                "x-deliver-after",
                dice.pick(0, 0, 0, 100));
        return new Enqueue.Item(
                queue,
                messages.create(
                        new Address("", queue), headers, 0, Envelope.NO_TTL, dice.bytes(dice.oneIn(10) ? 3_000 : 10)));
    }

    /** Each attempt is made twice, as by a client that has missed the answer. */
    private void borrow(Client.Session session) {
        String queue = dice.among(QUEUES);
        String attempt = queue.equals(ORDERED) && dice.flip() ? "attempt " + attempts++ / 2 : "";
        call(
                session,
                new Borrow(
                        QueueRef.named(queue),
                        dice.pick(1, 3, 10),
                        dice.pick(1, 1 << 20, 1 << 20),
                        millis(),
                        dice.pick(0, 0, 300),
                        attempt));
    }

    /** It names any of the latest loans, whoever got it and whatever has become of it. */
    private void settle(Client.Session session) {
        String queue = dice.among(QUEUES);
        List<LoanId> loans = history.loans().latest(queue);
        if (!loans.isEmpty()) {
            List<SettleLoans.Item> items = Stream.generate(
                            () -> new SettleLoans.Item(dice.among(loans), dice.flip() ? SettleLoans.FINISH : millis()))
                    .limit(dice.between(1, 3))
                    .toList();
            call(session, new SettleLoans(QueueRef.named(queue), !queue.equals(ORDERED), items));
        }
    }

    private long millis() {
        return dice.pick(0, 20, 200, 3_000);
    }

    private void call(Client.Session session, Request<?> request) {
        session.send(new Call(++lastTicket, request));
    }
}
