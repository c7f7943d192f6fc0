package io.millrace.examples.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeoutException;

/** The sending side. It publishes once, and knows nothing of queues or workers. It is for one thread. */
final class Notifier {
    private static final long CONFIRM_MILLIS = 10_000;

    private final Channel channel;

    Notifier(Connection connection) throws IOException {
        channel = connection.createChannel();
        channel.confirmSelect();
    }

    /** When it returns, the notification is on disk, in every queue that wants it. */
    void send(Notification notification) throws IOException, InterruptedException, TimeoutException {
        Map<String, Object> headers = new HashMap<>();
        notification.contacts().forEach((medium, address) -> headers.put(medium.header(), address));
        BasicProperties properties = new BasicProperties.Builder()
                .messageId(notification.id()) // A trace finds it by this.
                .priority(notification.priority())
                .headers(headers)
                .contentType("text/plain")
                .deliveryMode(2)
                .build();
        byte[] body = notification.text().getBytes(UTF_8);
        channel.basicPublish(Topology.EXCHANGE, notification.topic(), properties, body);
        channel.waitForConfirmsOrDie(CONFIRM_MILLIS);
    }
}
