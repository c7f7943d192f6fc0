package io.millrace.examples.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Sends requests. Many may be under way at once: a correlation id ties each reply to its request. */
final class Requester {
    /** Direct reply-to: the broker hands replies to this channel, and no queue has to be declared. */
    private static final String REPLIES = "amq.rabbitmq.reply-to";

    private final Map<String, CompletableFuture<String>> waiting = new ConcurrentHashMap<>();
    private final Channel channel;

    Requester(Connection connection) throws IOException {
        channel = connection.createChannel();
        channel.basicConsume(REPLIES, true, (tag, reply) -> onReply(reply), tag -> {});
        channel.addReturnListener(returned -> waiterOf(returned.getProperties())
                .completeExceptionally(new IOException("there is no queue " + returned.getRoutingKey())));
    }

    /** It fails if the queue does not exist, if the responder fails, or if no reply comes in time. */
    synchronized CompletableFuture<String> ask(String queue, String question, Duration patience) throws IOException {
        String id = UUID.randomUUID().toString();
        CompletableFuture<String> answer = new CompletableFuture<>();
        waiting.put(id, answer);
        CompletableFuture<String> outcome = answer.orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS)
                .whenComplete((text, failure) -> waiting.remove(id));
        BasicProperties properties = new BasicProperties.Builder()
                .correlationId(id)
                .replyTo(REPLIES)
                .expiration(Long.toString(patience.toMillis())) // Nobody should work on it after we have given up.
                .build();
        channel.basicPublish("", queue, /* mandatory= */ true, properties, question.getBytes(UTF_8));
        return outcome;
    }

    private void onReply(Delivery reply) {
        CompletableFuture<String> waiter = waiterOf(reply.getProperties());
        Map<String, Object> headers = reply.getProperties().getHeaders();
        if (headers != null && headers.containsKey(Responder.FAILURE)) {
            waiter.completeExceptionally(new IOException(String.valueOf(headers.get(Responder.FAILURE))));
        } else {
            waiter.complete(new String(reply.getBody(), UTF_8));
        }
    }

    /** Nobody waits for a reply that comes late, or twice. */
    private CompletableFuture<String> waiterOf(BasicProperties message) {
        return waiting.getOrDefault(String.valueOf(message.getCorrelationId()), new CompletableFuture<>());
    }
}
