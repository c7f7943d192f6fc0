package io.millrace.federation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.protocol.amqp091.AmqpClient;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sets up what a link consumes, so that nothing passes it by while it is down, and takes that away again. */
final class Source {
    /** It changes nothing for a queue. RabbitMQ refuses it for a stream, which the link would else read from its end each time. */
    private static final Fields ONLY_FOR_A_QUEUE = Fields.EMPTY.with("x-priority", Value.of(0));

    /** What to consume, and how many messages wait there. */
    record Intake(String queue, Fields arguments, long waiting) {}

    private final Plan plan;
    private final End end;

    /** Only for a stream on a broker that keeps no place for the link. */
    private @Nullable Value streamPlace;

    Source(Plan plan) {
        this.plan = plan;
        this.end = plan.definition().source();
        this.streamPlace = plan.definition().streamStart();
    }

    CompletableFuture<Intake> prepare(Peer from) {
        AmqpClient client = from.client();
        Fields arguments = plan.definition().consumerArguments();
        String own = plan.ownQueue();
        String exchange = end.exchange();
        if (exchange != null) {
            return client.requireExchange(exchange)
                    .thenCompose(found -> client.ensureQueue(own, end.queueArguments()))
                    .thenCompose(count -> client.bind(own, exchange, plan.sourceKey())
                            .thenApply(bound -> new Intake(own, arguments, count)));
        }
        String name = plan.sourceName();
        Value start = plan.definition().streamStart();
        if (start == null) {
            return end.findQueue(client, end.queueArguments())
                    .thenApply(count -> new Intake(name, ONLY_FOR_A_QUEUE.withAll(arguments), count));
        }
        CompletableFuture<Long> stream =
                end.findQueue(client, end.queueArguments().with(Definition.QUEUE_TYPE, Definition.STREAM));
        if (!from.isMillrace()) {
            return stream.thenApply(
                    count -> new Intake(name, arguments.with(Definition.STREAM_OFFSET, fixedPlace()), count));
        }
        Fields reader = Fields.EMPTY.with("x-source-stream", Value.of(name)).with(Definition.STREAM_OFFSET, start);
        return stream.thenCompose(found -> client.ensureQueue(own, reader))
                .thenApply(count -> new Intake(own, arguments.without(Definition.STREAM_OFFSET), count));
    }

    /** All of a stream before this offset has reached the destination. */
    void resumeAt(long offset) {
        streamPlace = Value.of(offset);
    }

    /** Removes the link's own queue, unless it has messages from an exchange. Gives their number. */
    CompletableFuture<Long> dismantle(AmqpClient client) {
        String own = plan.ownQueue();
        String exchange = end.exchange();
        CompletableFuture<Long> left = exchange == null
                ? completedFuture(0L)
                : client.unbind(own, exchange, plan.sourceKey()).thenCompose(unbound -> client.inspectQueue(own));
        return left.thenCompose(
                count -> count == 0 ? client.deleteQueue(own).thenApply(deleted -> count) : completedFuture(count));
    }

    /** A place that is relative to the stream's end would be another after each outage. */
    private Value fixedPlace() {
        if (streamPlace == null || !(streamPlace.type().isInteger() || streamPlace.equals(Value.of("first")))) {
            throw new IllegalStateException("for a stream there, " + Definition.STREAM_OFFSET
                    + " in src-consumer-args must be first or a number, or an outage would skip records");
        }
        return streamPlace;
    }
}
