package io.millrace.faults;

import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.util.List;
import java.util.function.Consumer;
import org.apache.qpid.jms.JmsConnectionFactory;

/** A queue over AMQP 1.0, with transacted sends. */
final class JmsLane implements Lane {
    private static final String QUEUE = "soak-jms";

    @Override
    public Sender sender(Member node) {
        JMSContext context = connect(node, JMSContext.SESSION_TRANSACTED);
        Queue queue = context.createQueue(QUEUE);
        return new Sender() {
            @Override
            public void send(List<String> texts) {
                texts.forEach(text -> context.createProducer().send(queue, text));
                context.commit();
            }

            @Override
            public void close() {
                context.close();
            }
        };
    }

    @Override
    public Receiver receiver(Member node) {
        JMSContext context = connect(node, JMSContext.CLIENT_ACKNOWLEDGE);
        JMSConsumer consumer = context.createConsumer(context.createQueue(QUEUE));
        return new Receiver() {
            @Override
            public void receive(Consumer<String> reader) throws JMSException {
                Message message = consumer.receive(1_000);
                if (message != null) {
                    reader.accept(message.getBody(String.class));
                    message.acknowledge();
                }
            }

            @Override
            public void close() {
                context.close();
            }
        };
    }

    private static JMSContext connect(Member node, int mode) {
        String url = "amqp://" + Ports.HOST + ":" + node.amqpPort()
                + "?jms.prefetchPolicy.all=20&jms.requestTimeout=20000&jms.closeTimeout=5000";
        return new JmsConnectionFactory("guest", "guest", url).createContext(mode);
    }
}
