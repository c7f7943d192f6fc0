package io.millrace.protocol.amqp10;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.server.TestServer;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Queue;
import jakarta.jms.TemporaryQueue;
import java.io.IOException;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What we promise JMS clients where brokers differ. {@link JmsTest} has what they share. */
class JmsChoicesTest extends ClientFixture {
    private JMSContext one;
    private JMSContext other;

    @BeforeEach
    void connectTwice() {
        JmsConnectionFactory factory = new JmsConnectionFactory("amqp://" + TestServer.HOST + ":" + server.port());
        one = factory.createContext();
        other = factory.createContext();
    }

    @AfterEach
    void disconnect() {
        one.close();
        other.close();
    }

    @Test
    void aSelectorSeesTheDefaultPriorityWhichIsNotSent() {
        Queue queue = one.createQueue(name);
        one.createProducer().send(queue, "m");
        assertThat(one.createConsumer(queue, "JMSPriority = 4").receiveBody(String.class, 20_000))
                .isEqualTo("m");
    }

    @Test
    void aSubscriptionThatIsBeingReadCannotBeRemoved() {
        JMSConsumer reader = one.createSharedDurableConsumer(one.createTopic(name), name);
        assertThatThrownBy(() -> other.unsubscribe(name)).isInstanceOf(JMSRuntimeException.class);
        other.createProducer().send(other.createTopic(name), "m");
        assertThat(reader.receiveBody(String.class, 20_000)).isEqualTo("m");
    }

    @Test
    void aCommitFailsIfAMessagesQueueIsGoneAndTheNextMakesItAgain() throws IOException {
        try (JMSContext transacted = one.createContext(JMSContext.SESSION_TRANSACTED)) {
            JMSProducer producer = transacted.createProducer();
            Queue queue = one.createQueue(name);
            producer.send(queue, "first").send(one.createTopic(name), "nobody listens");
            transacted.commit();
            channel.queueDelete(name);

            producer.send(one.createQueue(name + "-other"), "with it").send(queue, "astray");
            assertThatThrownBy(transacted::commit).hasMessageContaining("no queue would take");
            assertThat(channel.messageCount(name + "-other")).isZero();

            producer.send(queue, "again");
            transacted.commit();
            assertThat(channel.messageCount(name)).isEqualTo(1);
        }
    }

    @Test
    void aDeletedTemporaryQueueIsNotMadeAgain() throws JMSException {
        TemporaryQueue temporary = one.createTemporaryQueue();
        one.createProducer().setJMSReplyTo(temporary).send(one.createQueue(name), "m");
        temporary.delete();

        Destination gone =
                other.createConsumer(other.createQueue(name)).receive(20_000).getJMSReplyTo();
        assertThatThrownBy(() -> other.createProducer().send(gone, "late"))
                .isInstanceOf(InvalidDestinationRuntimeException.class);
    }
}
