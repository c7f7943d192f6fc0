package io.millrace.protocol.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A consumer that keeps what it is sent until a test takes it. */
final class Inbox extends DefaultConsumer {
    private final BlockingQueue<Delivery> deliveries = new LinkedBlockingQueue<>();
    private final CompletableFuture<String> cancelled = new CompletableFuture<>();
    private String tag;

    private Inbox(Channel channel) {
        super(channel);
    }

    static Inbox on(Channel channel, String queue) throws IOException {
        return on(channel, queue, false, Map.of());
    }

    static Inbox on(Channel channel, String queue, boolean autoAck, Map<String, Object> arguments) throws IOException {
        Inbox inbox = new Inbox(channel);
        inbox.tag = channel.basicConsume(queue, autoAck, arguments, inbox);
        return inbox;
    }

    @Override
    public void handleDelivery(
            String consumerTag, com.rabbitmq.client.Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
        deliveries.add(new Delivery(envelope, properties, body));
    }

    @Override
    public void handleCancel(String consumerTag) {
        cancelled.complete(consumerTag);
    }

    String tag() {
        return tag;
    }

    CompletableFuture<String> cancelled() {
        return cancelled;
    }

    Delivery take() throws InterruptedException {
        return requireNonNull(
                deliveries.poll(ClientFixture.PATIENCE.toMillis(), TimeUnit.MILLISECONDS), "no delivery came");
    }

    List<String> takeBodies(int count) throws InterruptedException {
        List<String> bodies = new ArrayList<>();
        while (bodies.size() < count) {
            bodies.add(new String(take().getBody(), UTF_8));
        }
        return bodies;
    }

    void cancel() throws IOException {
        getChannel().basicCancel(tag);
    }
}
