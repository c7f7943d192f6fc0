package io.millrace.federation;

import io.millrace.message.ExpectedOffset;
import io.millrace.message.Fields;
import io.millrace.message.Stamp;
import io.millrace.message.Value;
import io.millrace.message.amqp091.BasicProperties;
import io.millrace.protocol.amqp091.AmqpClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;

/** Turns a delivery into what is published, and sees whether it is going round in a loop. */
final class Rewriter {
    /** The places that links have taken a message from, in order. */
    static final String TRAIL = "x-link-trail";

    private static final int MAX_TRAIL = 64;

    /** Operators move messages to and fro, and applications pass headers on, so a queue may be met again without a loop. */
    private static final int MAX_VISITS = 4;

    enum Fate {
        FORWARD,
        /** A copy for an exchange that has routed the message already. */
        DROP,
        /** It goes round in a loop, but there may be no other copy of it. */
        PARK
    }

    /** @param streamOffset where the source says it was in a stream, or -1 */
    record Outgoing(
            Fate fate, String exchange, String key, BasicProperties properties, byte[] body, long streamOffset) {}

    private final Plan plan;
    private final Definition definition;
    private final Peer from;
    private final Peer to;
    private final LongSupplier clock;

    Rewriter(Plan plan, Peer from, Peer to, LongSupplier clock) {
        this.plan = plan;
        this.definition = plan.definition();
        this.from = from;
        this.to = to;
        this.clock = clock;
    }

    Outgoing rewrite(AmqpClient.Delivery delivery) {
        End destination = definition.destination();
        String queue = definition.source().queue();
        String exchange = destination.queue() != null
                ? ""
                : Objects.requireNonNullElse(destination.exchange(), delivery.exchange());
        String key = destination.queue() != null
                ? destination.queue()
                : Objects.requireNonNullElse(destination.key(), delivery.key());

        Map<String, Value> headers =
                new LinkedHashMap<>(delivery.properties().headers().entries());
        Value here = from.place(queue != null ? "queue " + queue : routing(delivery.exchange(), delivery.key()));
        List<Value> trail = append(headers, TRAIL, here);
        int visits = Collections.frequency(trail, here);
        Fate fate = Fate.FORWARD;
        if (queue == null && (visits > 1 || trail.contains(to.place(routing(exchange, key))))) {
            fate = Fate.DROP;
        } else if (visits > MAX_VISITS || trail.size() > MAX_TRAIL) {
            fate = Fate.PARK;
            exchange = "";
            key = plan.loopedQueue();
            headers.remove(TRAIL); // Whoever moves it on from there gives it a fresh start.
        }
        adjust(headers, exchange.isEmpty() && (destination.queue() != null || fate == Fate.PARK));

        BasicProperties properties = delivery.properties().withHeaders(new Fields(headers));
        for (Map.Entry<String, Value> property :
                definition.properties().entries().entrySet()) {
            properties = properties.withProperty(property.getKey(), property.getValue());
        }
        long streamOffset = headers.get(Definition.STREAM_OFFSET) instanceof Value.Scalar offset ? offset.bits() : -1;
        return new Outgoing(fate, exchange, key, properties, delivery.body(), streamOffset);
    }

    private void adjust(Map<String, Value> headers, boolean isForOneQueue) {
        if (!from.isMillrace() || !to.isMillrace()) {
            headers.remove(Stamp.HEADER);
        }
        if (headers.containsKey(Definition.STREAM_OFFSET)) {
            headers.remove(ExpectedOffset.HEADER); // It was a condition for the stream that it comes from.
        }
        if (from.isMillrace()) {
            headers.remove("x-deliver-after"); // It has waited already.
        }
        if (isForOneQueue) {
            headers.remove("CC"); // The default exchange would take its keys for more queues.
        }
        if (definition.addsForwardHeaders()) {
            append(headers, "x-shovelled", plan.forwardHeader());
        }
        if (definition.addsTimestamp()) {
            headers.put("x-shovelled-timestamp", Value.of(clock.getAsLong() / 1000));
        }
    }

    private static String routing(String exchange, String key) {
        return "exchange " + exchange + " key " + key;
    }

    private static List<Value> append(Map<String, Value> headers, String name, Value item) {
        List<Value> items =
                new ArrayList<>(headers.get(name) instanceof Value.Array earlier ? earlier.items() : List.of());
        items.add(item);
        headers.put(name, new Value.Array(items));
        return items;
    }
}
