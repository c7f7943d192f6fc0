package io.millrace.examples.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Answers the requests in a queue. Start more of them, in any process, and they share the work. */
final class Responder {
    /** The header of a reply that tells of a failure. */
    static final String FAILURE = "failure";

    private Responder() {}

    /** It works until the connection closes. */
    static void start(Connection connection, String queue, UnaryOperator<String> service) throws IOException {
        Channel channel = connection.createChannel();
        channel.queueDeclare(queue, true, false, false, Map.of());
        channel.basicQos(10);
        channel.basicConsume(queue, false, (tag, request) -> answer(channel, request, service), tag -> {});
    }

    private static void answer(Channel channel, Delivery request, UnaryOperator<String> service) throws IOException {
        BasicProperties asked = request.getProperties();
        BasicProperties.Builder reply = new BasicProperties.Builder().correlationId(asked.getCorrelationId());
        String answer = "";
        try {
            answer = service.apply(new String(request.getBody(), UTF_8));
        } catch (RuntimeException e) {
            reply.headers(Map.of(FAILURE, String.valueOf(e.getMessage())));
        }
        if (asked.getReplyTo() != null) {
            channel.basicPublish("", asked.getReplyTo(), reply.build(), answer.getBytes(UTF_8));
        }
        // Only now: if this process dies sooner, another one gets the request.
        channel.basicAck(request.getEnvelope().getDeliveryTag(), false);
    }
}
