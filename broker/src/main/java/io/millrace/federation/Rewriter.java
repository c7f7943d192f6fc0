package io.millrace.federation;

import io.millrace.message.Fields;
import io.millrace.message.Stamp;
import io.millrace.message.Value;
import io.millrace.message.amqp091.BasicProperties;
import io.millrace.protocol.amqp091.AmqpClient;
import io.millrace.protocol.amqp091.AmqpServer;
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

    record Outgoing(Fate fate, String exchange, String key, BasicProperties properties, byte[] body) {}

    /** A broker that a link is connected to. */
    record Broker(String name, BrokerUri uri, boolean knowsStamps) {
        static Broker of(BrokerUri uri, Fields properties) {
            Value id = properties.get(AmqpServer.CLUSTER_ID);
            return new Broker(
                    Objects.toString(id != null ? id : properties.get("cluster_name"), uri.host() + ":" + uri.port()),
                    uri,
                    properties.get("capabilities") instanceof Fields all
                            && Value.of(true).equals(all.get(AmqpServer.STAMPS)));
        }

        Value place(String thing) {
            return Value.of(name + " " + uri.virtualHost() + " " + thing);
        }
    }

    private final Plan plan;
    private final Definition definition;
    private final Broker from;
    private final Broker to;
    private final LongSupplier clock;

    Rewriter(Plan plan, Broker from, Broker to, LongSupplier clock) {
        this.plan = plan;
        this.definition = plan.definition();
        this.from = from;
        this.to = to;
        this.clock = clock;
    }

    /** The source stamps its deliveries only if the destination can use that. */
    Fields consumerArguments() {
        return passesStamps()
                ? definition.consumerArguments().with(Stamp.ARGUMENT, Value.of(true))
                : definition.consumerArguments();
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
        return new Outgoing(fate, exchange, key, properties, delivery.body());
    }

    private void adjust(Map<String, Value> headers, boolean isForOneQueue) {
        if (!passesStamps()) {
            headers.remove(Stamp.HEADER);
        }
        if (from.knowsStamps()) {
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

    private boolean passesStamps() {
        return from.knowsStamps() && to.knowsStamps();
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
