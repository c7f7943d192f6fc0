package io.millrace.examples.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.util.Map;

/** Hands one medium's notifications to its gateway. Start more of them, in any process, and they share the queue. */
final class Worker {
    private final Channel channel;
    private final Medium medium;
    private final Gateway gateway;

    private Worker(Channel channel, Medium medium, Gateway gateway) {
        this.channel = channel;
        this.medium = medium;
        this.gateway = gateway;
    }

    /** It works until the connection closes. What it has not finished by then goes to another worker. */
    static void start(Connection connection, Medium medium, Gateway gateway) throws IOException {
        Channel channel = connection.createChannel();
        Worker worker = new Worker(channel, medium, gateway);
        channel.basicQos(1); // The rest stays in the queue, where an urgent message can still overtake it.
        channel.basicConsume(medium.queue(), false, medium + " worker", (tag, one) -> worker.handle(one), tag -> {});
    }

    private void handle(Delivery delivery) throws IOException {
        long tag = delivery.getEnvelope().getDeliveryTag();
        String address = String.valueOf(delivery.getProperties().getHeaders().get(medium.header()));
        try {
            gateway.send(address, new String(delivery.getBody(), UTF_8));
        } catch (IOException | Gateway.Undeliverable failure) {
            attachError(tag, failure);
            // With requeue the broker tries again later. Without, the message is a dead letter at once.
            channel.basicReject(tag, /* requeue= */ failure instanceof IOException);
            return;
        }
        channel.basicAck(tag, false);
    }

    /** The error shows in the trace, and the console groups dead letters by it. */
    private void attachError(long tag, Exception failure) throws IOException {
        BasicProperties about = new BasicProperties.Builder()
                .headers(Map.of("x-error-for", tag))
                .build();
        channel.basicPublish(
                "", "amq.error", about, String.valueOf(failure.getMessage()).getBytes(UTF_8));
    }
}
