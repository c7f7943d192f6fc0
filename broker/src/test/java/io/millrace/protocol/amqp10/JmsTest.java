package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.millrace.server.TestServer;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code -Djms.url=amqp://HOST:PORT} these run against another broker, which shows that they test JMS and not us. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JmsTest {
    private static final long PATIENCE_MILLIS = 20_000;

    private final List<Connection> connections = new ArrayList<>();
    private @Nullable TestServer server;
    private String url = System.getProperty("jms.url", "");
    private Connection connection;
    private Session session;
    private Queue queue;
    private Topic topic;

    @BeforeAll
    void start(@TempDir Path data) {
        if (url.isEmpty()) {
            server = new TestServer(data);
            url = "amqp://" + TestServer.HOST + ":" + server.port();
        }
    }

    @BeforeEach
    void connect() throws JMSException {
        connection = connect(null, "");
        session = connection.createSession();
        queue = session.createQueue(unique());
        topic = session.createTopic(unique());
    }

    @AfterEach
    void disconnect() throws JMSException {
        for (Connection each : connections) {
            each.close();
        }
        connections.clear();
    }

    @AfterAll
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void everyKindOfMessageKeepsItsBodyAndProperties() throws JMSException {
        TextMessage text = session.createTextMessage("grüße");
        text.setJMSCorrelationID("c-1");
        text.setJMSType("greeting");
        text.setByteProperty("b", (byte) -1);
        text.setLongProperty("l", 1L << 40);
        text.setFloatProperty("f", 1.5f);
        BytesMessage bytes = session.createBytesMessage();
        byte[] large = new byte[300_000];
        new Random(1).nextBytes(large);
        bytes.writeBytes(large);
        MapMessage map = session.createMapMessage();
        map.setInt("n", 7);
        StreamMessage stream = session.createStreamMessage();
        stream.writeDouble(2.5);
        MessageProducer producer = session.createProducer(queue);
        for (Message each : List.of(
                text,
                bytes,
                map,
                stream,
                session.createObjectMessage("object"),
                session.createTextMessage(),
                session.createMessage())) {
            producer.send(each);
        }

        MessageConsumer consumer = session.createConsumer(queue);
        Message first = next(consumer);
        assertThat(first.getBody(String.class)).isEqualTo("grüße");
        assertThat(List.of(
                        first.getJMSMessageID(),
                        first.getJMSCorrelationID(),
                        first.getJMSType(),
                        first.getJMSDestination()))
                .containsExactly(text.getJMSMessageID(), "c-1", "greeting", queue);
        assertThat(List.of(first.getObjectProperty("b"), first.getObjectProperty("l"), first.getObjectProperty("f")))
                .containsExactly((byte) -1, 1L << 40, 1.5f);
        assertThat(first.getJMSRedelivered()).isFalse();
        assertThat(first.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
        assertThat(next(consumer).getBody(byte[].class)).isEqualTo(large);
        assertThat(((MapMessage) next(consumer)).getInt("n")).isEqualTo(7);
        assertThat(((StreamMessage) next(consumer)).readDouble()).isEqualTo(2.5);
        assertThat(((ObjectMessage) next(consumer)).getObject()).isEqualTo("object");
        assertThat(((TextMessage) next(consumer)).getText()).isNull();
        assertThat(next(consumer)).isNotInstanceOf(TextMessage.class);
        assertThat(consumer.receiveNoWait()).isNull();
    }

    @Test
    void aProducerWithoutADestinationReachesQueuesAndTopics() throws JMSException {
        MessageConsumer subscriber = session.createConsumer(topic);
        MessageProducer producer = session.createProducer(null);
        producer.send(queue, session.createTextMessage("to the queue"));
        producer.send(topic, session.createTextMessage("to the topic"));

        assertThat(texts(session.createConsumer(queue), 1)).containsExactly("to the queue");
        assertThat(texts(subscriber, 1)).containsExactly("to the topic");
    }

    @Test
    void aTopicReachesThoseWhoSubscribedBefore() throws JMSException {
        send(topic, "too early");
        MessageConsumer one = session.createConsumer(topic);
        MessageConsumer other = connect(null, "").createSession().createConsumer(topic);
        send(topic, "news");

        assertThat(texts(one, 1)).containsExactly("news");
        assertThat(texts(other, 1)).containsExactly("news");
    }

    @Test
    void noLocalLeavesOutTheConnectionsOwnMessages() throws JMSException {
        MessageConsumer consumer = session.createConsumer(topic, "colour IS NULL", true);
        send(topic, "own");
        Session other = connect(null, "").createSession();
        other.createProducer(topic).send(other.createTextMessage("foreign"));

        assertThat(texts(consumer, 1)).containsExactly("foreign");
    }

    @Test
    void aDurableSubscriptionCollectsWhileItsClientIsAway() throws JMSException {
        String id = unique();
        try (Connection first = connect(id, "")) {
            first.createSession().createDurableConsumer(topic, "s").close();
        }
        send(topic, "a", "b");

        Session again = connect(id, "").createSession();
        try (MessageConsumer consumer = again.createDurableConsumer(topic, "s")) {
            assertThat(texts(consumer, 2)).containsExactly("a", "b");
        }
        send(topic, "dropped with the subscription");
        again.unsubscribe("s");
        assertThatThrownBy(() -> again.unsubscribe("s")).isInstanceOf(InvalidDestinationException.class);
        assertThat(again.createDurableConsumer(topic, "s").receiveNoWait()).isNull();
    }

    @Test
    void anotherSelectorReplacesADurableSubscription() throws JMSException {
        Session own = connect(unique(), "").createSession();
        own.createDurableConsumer(topic, "s", "colour IS NULL", false).close();
        send(topic, "for the old one");
        MessageConsumer consumer = own.createDurableConsumer(topic, "s", "size IS NULL", false);
        send(topic, "for the new one");

        assertThat(texts(consumer, 1)).containsExactly("for the new one");
    }

    @Test
    void aClientIdHasOneConnection() throws JMSException {
        String id = unique();
        connect(id, "");
        assertThatThrownBy(() -> connect(id, "")).isInstanceOf(InvalidClientIDException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sharersOfASubscriptionGetEachMessageOnce(boolean durable) throws JMSException {
        String name = unique();
        List<MessageConsumer> sharers = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            Session each = connect(null, "jms.prefetchPolicy.all=0").createSession();
            sharers.add(
                    durable ? each.createSharedDurableConsumer(topic, name) : each.createSharedConsumer(topic, name));
        }
        send(topic, "a", "b", "c");

        assertThat(texts(sharers.get(0), 1)).containsExactly("a");
        assertThat(texts(sharers.get(1), 1)).containsExactly("b");
        for (MessageConsumer sharer : sharers) {
            sharer.close();
        }
        MessageConsumer later =
                durable ? session.createSharedDurableConsumer(topic, name) : session.createSharedConsumer(topic, name);
        send(topic, "d");
        assertThat(texts(later, 1)).containsExactly(durable ? "c" : "d");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReplyReachesATemporaryDestination(boolean isTopic) throws JMSException {
        Destination replies = isTopic ? session.createTemporaryTopic() : session.createTemporaryQueue();
        MessageConsumer waiting = session.createConsumer(replies);
        Message request = session.createTextMessage("ping");
        request.setJMSReplyTo(replies);
        session.createProducer(queue).send(request);

        Session server = connect(null, "").createSession();
        Destination replyTo = next(server.createConsumer(queue)).getJMSReplyTo();
        server.createProducer(replyTo).send(server.createTextMessage("pong"));
        server.createProducer(null).send(replyTo, server.createTextMessage("pong again"));
        assertThat(texts(waiting, 2)).containsExactly("pong", "pong again");
    }

    @Test
    void selectorsLeaveTheOtherMessagesInTheQueue() throws JMSException {
        sendNumbers(queue, 6);

        assertThat(texts(session.createConsumer(queue, "n > 3"), 2)).containsExactly("4", "5");
        assertThat(texts(session.createConsumer(queue), 4)).containsExactly("0", "1", "2", "3");
        assertThatThrownBy(() -> session.createConsumer(queue, "n >")).isInstanceOf(InvalidSelectorException.class);
    }

    @Test
    void aSubscriptionSelects() throws JMSException {
        MessageConsumer consumer = session.createConsumer(topic, "n IN ('1') OR n BETWEEN 2 AND 3");
        sendNumbers(topic, 5);

        assertThat(texts(consumer, 2)).containsExactly("2", "3");
        assertThat(consumer.receiveNoWait()).isNull();
    }

    @Test
    void aBrowserSeesMessagesAndLeavesThem() throws JMSException {
        sendNumbers(queue, 4);

        assertThat(browse(session.createBrowser(queue))).containsExactly("0", "1", "2", "3");
        assertThat(browse(session.createBrowser(queue, "n > 1"))).containsExactly("2", "3");
        assertThat(next(session.createConsumer(queue)).getJMSRedelivered()).isFalse();
        assertThat(browse(session.createBrowser(session.createTemporaryQueue())))
                .isEmpty();
    }

    @Test
    void aGroupStaysWithOneConsumerUntilThatLeaves() throws JMSException {
        MessageConsumer one = session.createConsumer(queue);
        MessageConsumer other = session.createConsumer(queue);
        // Each has given its credit once it has asked in vain.
        assertThat(Arrays.asList(one.receiveNoWait(), other.receiveNoWait())).containsOnlyNulls();
        sendGrouped("a1", "b1", "b2", "b3", "a2", "a3");

        List<String> ofOne = texts(one, 3);
        assertThat(List.of(ofOne, texts(other, 3)))
                .containsExactlyInAnyOrder(List.of("a1", "a2", "a3"), List.of("b1", "b2", "b3"));
        other.close();
        sendGrouped("a4", "b4");
        assertThat(texts(one, 2)).containsExactly("a4", "b4");
    }

    @Test
    void unacknowledgedMessagesComeAgainAndSaySo() throws JMSException {
        send(queue, "seen", "fetched ahead");
        try (Session first = connection.createSession(Session.CLIENT_ACKNOWLEDGE)) {
            next(first.createConsumer(queue));
        }

        MessageConsumer consumer = session.createConsumer(queue);
        Message seen = next(consumer);
        assertThat(seen.getBody(String.class)).isEqualTo("seen");
        assertThat(seen.getIntProperty("JMSXDeliveryCount")).isEqualTo(2);
        assertThat(next(consumer).getJMSRedelivered()).isFalse();
    }

    @Test
    void aTransactionMovesAMessageOrDoesNothing() throws JMSException {
        Queue results = session.createQueue(unique());
        MessageConsumer outside = session.createConsumer(results);
        send(queue, "a", "b");
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);
        MessageConsumer consumer = transacted.createConsumer(queue);
        MessageProducer producer = transacted.createProducer(results);

        next(consumer);
        producer.send(transacted.createTextMessage("undone"));
        transacted.rollback();
        Message again = next(consumer);
        assertThat(again.getBody(String.class)).isEqualTo("a");
        assertThat(again.getJMSRedelivered()).isTrue();
        producer.send(transacted.createTextMessage("done"));
        assertThat(outside.receiveNoWait()).isNull();
        transacted.commit();
        transacted.close();

        assertThat(texts(outside, 1)).containsExactly("done");
        assertThat(texts(session.createConsumer(queue), 1)).containsExactly("b");
    }

    @Test
    void aDelayedMessageIsOvertakenAndNeverEarly() throws JMSException {
        MessageProducer producer = session.createProducer(queue);
        producer.setDeliveryDelay(3_600_000);
        producer.send(session.createTextMessage("in an hour"));
        producer.setDeliveryDelay(100);
        producer.send(session.createTextMessage("soon"));

        MessageConsumer consumer = session.createConsumer(queue);
        Message soon = next(consumer);
        assertThat(soon.getBody(String.class)).isEqualTo("soon");
        // The broker's clock is steered toward this one, and may be a little ahead.
        assertThat(System.currentTimeMillis()).isGreaterThan(soon.getJMSDeliveryTime() - 20);
        assertThat(consumer.receiveNoWait()).isNull();
    }

    @Test
    void higherPrioritiesGoFirst() throws JMSException {
        MessageProducer producer = session.createProducer(queue);
        for (int priority : List.of(0, 4, 9, 5)) {
            producer.send(session.createTextMessage("p" + priority), DeliveryMode.PERSISTENT, priority, 0);
        }
        assertThat(texts(session.createConsumer(queue), 4)).containsExactly("p9", "p5", "p4", "p0");
    }

    @Test
    void theBrokerDropsExpiredMessages() throws JMSException {
        MessageProducer producer = session.createProducer(queue);
        Message brief = session.createTextMessage("brief");
        producer.send(brief, DeliveryMode.PERSISTENT, 4, 1);
        producer.send(session.createTextMessage("lasting"), DeliveryMode.PERSISTENT, 4, 3_600_000);
        long expired = System.currentTimeMillis() + 30;
        await().pollInterval(Duration.ofMillis(10)).until(() -> System.currentTimeMillis() > expired);

        Session trusting = connect(null, "jms.localMessageExpiry=false").createSession();
        assertThat(texts(trusting.createConsumer(queue), 1)).containsExactly("lasting");
    }

    private Connection connect(@Nullable String clientId, String options) throws JMSException {
        Connection made = new JmsConnectionFactory("guest", "guest", url + "?" + options).createConnection();
        connections.add(made);
        if (clientId != null) {
            made.setClientID(clientId);
        }
        made.start();
        return made;
    }

    private void send(Destination to, String... texts) throws JMSException {
        try (MessageProducer producer = session.createProducer(to)) {
            for (String text : texts) {
                producer.send(session.createTextMessage(text));
            }
        }
    }

    private void sendNumbers(Destination to, int count) throws JMSException {
        try (MessageProducer producer = session.createProducer(to)) {
            for (int n = 0; n < count; n++) {
                Message message = session.createTextMessage(String.valueOf(n));
                message.setIntProperty("n", n);
                producer.send(message);
            }
        }
    }

    /** The first letter is the group. */
    private void sendGrouped(String... texts) throws JMSException {
        try (MessageProducer producer = session.createProducer(queue)) {
            for (String text : texts) {
                Message message = session.createTextMessage(text);
                message.setStringProperty("JMSXGroupID", text.substring(0, 1));
                producer.send(message);
            }
        }
    }

    private static List<String> browse(QueueBrowser browser) throws JMSException {
        List<String> texts = new ArrayList<>();
        for (Enumeration<?> messages = browser.getEnumeration(); messages.hasMoreElements(); ) {
            texts.add(((TextMessage) messages.nextElement()).getText());
        }
        browser.close();
        return texts;
    }

    private static Message next(MessageConsumer consumer) throws JMSException {
        return requireNonNull(consumer.receive(PATIENCE_MILLIS), "no message came");
    }

    private static List<String> texts(MessageConsumer consumer, int count) throws JMSException {
        List<String> texts = new ArrayList<>();
        while (texts.size() < count) {
            texts.add(next(consumer).getBody(String.class));
        }
        return texts;
    }

    private static String unique() {
        return "t" + UUID.randomUUID();
    }
}
