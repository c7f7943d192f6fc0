package io.millrace.engine.topic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.CloseSession;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.topic.AddSubscription;
import io.millrace.engine.command.topic.Broadcast;
import io.millrace.engine.command.topic.ChangeSubscription;
import io.millrace.engine.command.topic.DefineTopic;
import io.millrace.engine.command.topic.Held;
import io.millrace.engine.command.topic.Postpone;
import io.millrace.engine.command.topic.Relabelling;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.queue.SteppedEngine;
import io.millrace.engine.view.TopicsView;
import io.millrace.engine.view.Watch;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TopicsTest {
    private static final String TOPIC = "news";
    private static final int WINDOW_MILLIS = 1_000;
    private static final int PENDING_MILLIS = 5_000;

    private final SteppedEngine engine = new SteppedEngine();

    @BeforeEach
    void createTopic() {
        engine.call(new DefineTopic(TOPIC, new TreeMap<>(), WINDOW_MILLIS));
    }

    @Test
    void aRepeatIsKnownAcrossARestartUntilItsWindowEnds() {
        engine.declare("q");
        subscribe("a", "q", "", false);
        Broadcast.Fate first = broadcast("first", "key", null);
        engine.reload();

        engine.pass(WINDOW_MILLIS - 1);
        assertThat(broadcast("repeat", "key", null)).isEqualTo(first);
        engine.pass(1);
        assertThat(broadcast("new", "key", null).number()).isEqualTo(2);

        assertThat(engine.drain("q")).containsExactly("first", "new");
        engine.pass(3 * WINDOW_MILLIS);
        assertThat(engine.isAtRest()).isTrue();
    }

    @Test
    void aSubscriptionThatNobodyConfirmsEndsWithItsMailbox() {
        subscribe("a", "", "", true);
        subscribe("b", "", "", true);
        engine.call(new ChangeSubscription(TOPIC, "b", Relabelling.NONE, null, true));
        engine.reload();

        engine.pass(PENDING_MILLIS);

        assertThat(engine.view().topics().find(TOPIC).subscriptions()).containsOnlyKeys("b");
        assertThat(mailboxes())
                .singleElement()
                .matches(mailbox -> mailbox.subscription().id().equals("b"));
    }

    @Test
    void aMessageLeavesTheTopicsMailboxOnlyWithItsCopies() {
        engine.declare("q", "x-max-length", 1, "x-overflow", "reject-publish");
        engine.publish("q", "in the way");
        subscribe("a", "q", "", false);
        engine.publishTo(TOPIC, "", "foreign");
        String mailbox = mailboxes().get(0).queue();

        Held first = held(engine.get(mailbox));
        assertThat(broadcast("foreign", "", first).obstacle()).contains("queue 'q'");
        assertThat(engine.drain("q")).containsExactly("in the way");
        assertThatThrownBy(() -> broadcast("foreign", "", first)).hasMessageContaining("does not hold");

        engine.pass(1_000);
        broadcast("foreign", "", held(engine.get(mailbox)));
        engine.submit(new CloseSession(), new OpenSession());
        assertThat(engine.drain("q")).containsExactly("foreign");
        assertThat(engine.drain(mailbox)).isEmpty();
    }

    @Test
    void aMessageForAQueueThatStaysFullIsTriedLessAndLessOften() {
        engine.declare("q", "x-max-length", 0, "x-overflow", "reject-publish");
        subscribe("a", "q", "", false);
        engine.publishTo(TOPIC, "", "foreign");
        String mailbox = mailboxes().get(0).queue();

        for (long pauseMillis : List.of(1_000L, 2_000L, 4_000L)) {
            broadcast("foreign", "", held(engine.get(mailbox)));
            engine.pass(pauseMillis - 1);
            assertThat(engine.count(mailbox)).isZero();
            engine.pass(1);
        }
    }

    @Test
    void noClientCanPutAMessageIntoAMailbox() {
        subscribe("a", "", "", true);
        String mailbox = mailboxes().get(0).queue();
        engine.drain(mailbox);

        engine.publish(mailbox, "forged");

        assertThat(engine.drain(mailbox)).isEmpty();
        assertThat(engine.view().sharedQueues().definition(mailbox)).isNull();
        assertThatThrownBy(() -> engine.bind("amq.fanout", mailbox, "")).hasMessageContaining("no queue");
    }

    @Test
    void aDeadLetterReachesATopicThatHasItsQueuesName() {
        engine.declare("audit");
        subscribe("a", "audit", "", false);
        engine.declare(TOPIC, "x-message-ttl", 0, "x-dead-letter-exchange", TOPIC);

        engine.publish(TOPIC, "expired");

        assertThat(engine.drain(mailboxes().get(0).queue())).containsExactly("expired");
    }

    @Test
    void aPostponedMessageWaitsCountsAndIsKeptForADeadLetterQueueThatComesLater() {
        subscribe("a", "", "dead", false);
        broadcast("job", "", null);
        String mailbox = mailboxes().get(0).queue();

        engine.call(new Postpone(held(engine.get(mailbox)), 700));
        engine.reload();
        engine.pass(699);
        assertThat(engine.drain(mailbox)).isEmpty();
        engine.pass(1);
        Effect.Delivery again = engine.get(mailbox);
        assertThat(again.deliveryCount()).isEqualTo(1);

        engine.settle(again, Outcome.REJECT);
        engine.declare("dead");
        engine.pass(1_000);
        assertThat(engine.drain("dead")).containsExactly("job");
    }

    @Test
    void aMailboxThatAClientDeletesComesBackAndAllGoesWithTheExchange() {
        subscribe("a", "", "", false);
        broadcast("deleted", "", null);
        String mailbox = mailboxes().get(0).queue();
        engine.submit(new DeleteQueue(mailbox, false, false));

        broadcast("kept", "", null);
        assertThat(engine.drain(mailbox)).containsExactly("kept");

        engine.submit(new DeleteExchange(TOPIC, false));
        engine.reload();
        assertThat(engine.view().topics().find(TOPIC)).isNull();
        assertThatThrownBy(() -> engine.count(mailbox)).hasMessageContaining("no queue");
    }

    @Test
    void aMessageTooLargeForTheMailboxIsNotConfirmed() {
        subscribe("a", "q", "", false);

        assertThat(engine.submit(message("x".repeat((1 << 20) + 1)))).containsExactly(new Effect.Rejected(1));
    }

    private void subscribe(String id, String queue, String deadLetterQueue, boolean isPending) {
        SubscriptionState state = new SubscriptionState(id, id, queue, deadLetterQueue, isPending, new TreeMap<>());
        engine.call(new AddSubscription(
                TOPIC, state, 10, PENDING_MILLIS, message("greeting").message()));
    }

    private Broadcast.Fate broadcast(String text, String repeatKey, Held source) {
        Broadcast.Form form =
                new Broadcast.Form(message(text).message(), Broadcast.Form.NO_NUMBER, source == null, List.of("a"));
        return engine.call(new Broadcast(TOPIC, List.of(new Broadcast.Item(text, repeatKey, List.of(form))), source))
                .fates()
                .get(0);
    }

    private Publish message(String text) {
        return engine.message(new Address(TOPIC, ""), 0, Envelope.NO_TTL, text);
    }

    private List<TopicsView.MailboxState> mailboxes() {
        return engine.view().topics().mailboxes(new Watch(() -> {}));
    }

    private static Held held(Effect.Delivery delivery) {
        return new Held(delivery.session(), delivery.lease());
    }
}
