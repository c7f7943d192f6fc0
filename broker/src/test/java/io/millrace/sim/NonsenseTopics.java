package io.millrace.sim;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.topic.AddSubscription;
import io.millrace.engine.command.topic.Broadcast;
import io.millrace.engine.command.topic.ChangeSubscription;
import io.millrace.engine.command.topic.ChangeTopic;
import io.millrace.engine.command.topic.DefineTopic;
import io.millrace.engine.command.topic.Held;
import io.millrace.engine.command.topic.Postpone;
import io.millrace.engine.command.topic.Relabelling;
import io.millrace.engine.command.topic.RemoveSubscription;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.view.TopicsView;
import io.millrace.engine.view.Watch;
import io.millrace.message.Address;
import io.millrace.message.Message;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Takes topics as far as copies in queues and mailboxes, which requests that are wholly random seldom do. */
final class NonsenseTopics {
    private static final List<String> TOPICS = List.of("q0", "q3");
    private static final List<String> IDS = List.of("a", "b", "c");

    private final Dice dice;
    private final Messages messages;
    private final Choices<Consumer<Client.Session>> actions;

    NonsenseTopics(Dice dice, Messages messages) {
        this.dice = dice;
        this.messages = messages;
        this.actions = new Choices<Consumer<Client.Session>>(dice)
                .always(6, this::subscribe)
                .always(2, this::broadcast)
                .often(2, this::change)
                .always(3, this::postpone)
                .always(3, this::useMailbox)
                .often(2, session -> session.send(new Publish(message(), false, false)))
                .often(1, session -> call(session, new RemoveSubscription(dice.among(TOPICS), dice.among(IDS))));
    }

    void act(Client.Session session) {
        actions.draw().accept(session);
    }

    private void subscribe(Client.Session session) {
        String topic = dice.among(TOPICS);
        String id = dice.among(IDS);
        SubscriptionState wanted =
                new SubscriptionState(id, id, dice.flip() ? "" : queue(), queue(), dice.oneIn(4), new TreeMap<>());
        call(session, new DefineTopic(topic, new TreeMap<>(), dice.pick(0, 200)));
        call(session, new AddSubscription(topic, wanted, IDS.size(), 2_000, message()));
        broadcast(session, topic);
        if (wanted.hasMailbox()) {
            useMailbox(session);
        } else {
            session.send(new Get(wanted.queue(), false));
        }
    }

    private void change(Client.Session session) {
        call(
                session,
                new ChangeSubscription(dice.among(TOPICS), dice.among(IDS), Relabelling.NONE, queue(), dice.flip()));
        call(
                session,
                new ChangeTopic(
                        dice.among(TOPICS), new Relabelling(new TreeMap<>(Map.of(dice.among(IDS), queue())), IDS)));
    }

    private void broadcast(Client.Session session) {
        broadcast(session, dice.among(TOPICS));
    }

    private void broadcast(Client.Session session, String topic) {
        if (session.mayPublish()) {
            Broadcast.Form form = new Broadcast.Form(message(), dice.pick(-1, 0, 30), dice.flip(), IDS);
            Broadcast.Item item = new Broadcast.Item("id", dice.pick("", "key"), List.of(form));
            call(
                    session,
                    new Broadcast(
                            topic,
                            List.of(item, item),
                            session.leases.isEmpty() || dice.flip() ? null : takeLease(session)));
        }
    }

    private void postpone(Client.Session session) {
        if (!session.leases.isEmpty()) {
            call(session, new Postpone(takeLease(session), dice.pick(-1, 0, 50, 2_000)));
        }
    }

    private void useMailbox(Client.Session session) {
        Line line = session.line();
        CompletableFuture<List<TopicsView.MailboxState>> mailboxes =
                line.caller().queryCurrent(host -> host.topics().mailboxes(new Watch(() -> {})));
        line.await("the mailboxes", mailboxes, () -> false, found -> {
            found.forEach(mailbox -> session.send(
                    dice.oneIn(8) ? new DeleteQueue(mailbox.queue(), false, false) : new Get(mailbox.queue(), false)));
            session.flush();
        });
    }

    private Held takeLease(Client.Session session) {
        return new Held(session.number, session.leases.remove(dice.below(session.leases.size())));
    }

    private Message message() {
        return messages.create(new Address(dice.among(TOPICS), ""), dice.bytes(dice.pick(0, 40, 3_000)));
    }

    private String queue() {
        return dice.among(dice.oneIn(4) ? Nonsense.NAMES : Declarations.QUEUES);
    }

    private static void call(Client.Session session, Request<?> request) {
        session.send(new Call(0, request));
    }
}
