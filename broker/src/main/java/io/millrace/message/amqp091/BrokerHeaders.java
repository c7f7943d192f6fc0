package io.millrace.message.amqp091;

import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Neutral;
import io.millrace.message.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Shows what the broker knows of a message as the headers that RabbitMQ's clients expect. */
public final class BrokerHeaders {
    /** A header frame cannot be split, and other protocols allow more than the usual frame holds. */
    private static final int MAX_FOREIGN_BYTES = 96 << 10;

    private BrokerHeaders() {}

    /** The properties for a receiver: the stored bytes themselves, unless they are of another format or the message has a history. */
    public static byte[] apply(Envelope envelope, int deliveryCount) {
        if (envelope.format() != Format.AMQP_091) {
            return translate(envelope, deliveryCount);
        }
        if (!envelope.hasHistory() && deliveryCount == 0) {
            return envelope.properties();
        }
        BasicProperties properties = BasicProperties.parse(envelope.properties());
        return (envelope.deaths().isEmpty() ? properties : properties.withoutExpiration())
                .withHeaders(addTo(properties.headers(), envelope, deliveryCount))
                .bytes();
    }

    public static Fields addTo(Fields sent, Envelope envelope, int deliveryCount) {
        List<Death> deaths = envelope.deaths();
        Map<String, Value> headers = new LinkedHashMap<>(sent.entries());
        headers.putAll(envelope.notes().entries());
        if (deliveryCount > 0) {
            headers.put("x-delivery-count", Value.of(deliveryCount));
        }
        if (!deaths.isEmpty()) {
            headers.put(
                    "x-death",
                    new Value.Array(deaths.stream().map(BrokerHeaders::table).toList()));
            deaths.stream().filter(Death::first).forEach(first -> summarise("x-first-death-", first, headers));
            summarise("x-last-death-", deaths.get(0), headers);
        }
        return new Fields(headers);
    }

    private static byte[] translate(Envelope envelope, int deliveryCount) {
        Neutral sent = envelope.sent();
        BasicProperties properties = BasicProperties.of(sent, envelope.traits());
        byte[] whole = properties
                .withHeaders(addTo(sent.headers(), envelope, deliveryCount))
                .bytes();
        if (whole.length <= MAX_FOREIGN_BYTES) {
            return whole;
        }
        Fields notice = Fields.EMPTY.with(
                "x-headers-omitted", Value.of(sent.headers().entries().size()));
        return properties.withHeaders(addTo(notice, envelope, deliveryCount)).bytes();
    }

    private static void summarise(String prefix, Death death, Map<String, Value> headers) {
        headers.put(prefix + "exchange", Value.of(death.exchange()));
        headers.put(prefix + "queue", Value.of(death.queue()));
        headers.put(prefix + "reason", reason(death));
    }

    private static Value table(Death death) {
        Map<String, Value> table = new LinkedHashMap<>();
        if (death.ttlMillis() != Envelope.NO_TTL) {
            table.put("original-expiration", Value.of(String.valueOf(death.ttlMillis())));
        }
        table.put("count", Value.of(death.count()));
        table.put("reason", reason(death));
        table.put("queue", Value.of(death.queue()));
        table.put("time", new Value.Scalar(Value.Type.TIMESTAMP, death.timeMillis() / 1000));
        table.put("exchange", Value.of(death.exchange()));
        table.put(
                "routing-keys",
                new Value.Array(death.routingKeys().stream().map(Value::of).toList()));
        return new Fields(table);
    }

    public static Value reason(Death death) {
        return Value.of(
                switch (death.reason()) {
                    case REJECTED -> "rejected";
                    case EXPIRED -> "expired";
                    case OVERFLOW -> "maxlen";
                    case DELIVERY_LIMIT -> "delivery_limit";
                });
    }
}
