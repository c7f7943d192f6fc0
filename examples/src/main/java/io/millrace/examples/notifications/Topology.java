package io.millrace.examples.notifications;

import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeoutException;

/** Who gets what, and what happens after a failure. The broker applies these rules, so no worker has to. */
final class Topology {
    static final String EXCHANGE = "notify";
    static final String DEAD_LETTERS = "notifications.dead";

    private static final Map<String, Object> QUEUE_RULES = Map.ofEntries(
            Map.entry("x-max-priority", Notification.URGENT),
            // A message that a worker returns comes again after 1 s, and then after 2 s.
            Map.entry("x-retry-delay", 1_000),
            Map.entry("x-delivery-limit", 2),
            Map.entry("x-dead-letter-exchange", ""),
            Map.entry("x-dead-letter-routing-key", DEAD_LETTERS));

    private Topology() {}

    /** Every process may call it: what exists already stays as it is. */
    static void declare(Connection connection) throws IOException, TimeoutException {
        try (Channel channel = connection.createChannel()) {
            channel.exchangeDeclare(EXCHANGE, BuiltinExchangeType.TOPIC, true);
            channel.queueDeclare(DEAD_LETTERS, true, false, false, Map.of());
            for (Medium medium : Medium.values()) {
                channel.queueDeclare(medium.queue(), true, false, false, QUEUE_RULES);
            }
            bind(channel, Medium.EMAIL, "#", "email IS NOT NULL");
            bind(channel, Medium.SMS, "#", "phone IS NOT NULL AND JMSPriority = " + Notification.URGENT);
            bind(channel, Medium.PUSH, "order.*", "device IS NOT NULL");
            bind(channel, Medium.PUSH, "security.*", "device IS NOT NULL");
        }
    }

    /** A message passes if its topic fits the pattern and its headers fit the selector. */
    private static void bind(Channel channel, Medium medium, String pattern, String selector) throws IOException {
        channel.queueBind(medium.queue(), EXCHANGE, pattern, Map.of("x-selector", selector));
    }
}
