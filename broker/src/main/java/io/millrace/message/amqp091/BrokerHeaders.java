package io.millrace.message.amqp091;

import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Shows what the broker knows of a message as the headers that RabbitMQ's clients expect. */
public final class BrokerHeaders {
    private BrokerHeaders() {}

    /** The properties for a receiver: the stored bytes themselves, unless the message has a history. */
    public static byte[] apply(Envelope envelope, int deliveryCount) {
        List<Death> deaths = envelope.deaths();
        if (deaths.isEmpty() && deliveryCount == 0) {
            return envelope.properties();
        }
        BasicProperties properties = BasicProperties.parse(envelope.properties());
        Map<String, Value> headers = new LinkedHashMap<>(properties.headers().entries());
        if (deliveryCount > 0) {
            headers.put("x-delivery-count", Value.of(deliveryCount));
        }
        if (!deaths.isEmpty()) {
            properties = properties.withoutExpiration();
            headers.put(
                    "x-death",
                    new Value.Array(deaths.stream().map(BrokerHeaders::table).toList()));
            deaths.stream().filter(Death::first).forEach(first -> summarise("x-first-death-", first, headers));
            summarise("x-last-death-", deaths.get(0), headers);
        }
        return properties.withHeaders(new Fields(headers)).bytes();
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

    private static Value reason(Death death) {
        return Value.of(
                switch (death.reason()) {
                    case REJECTED -> "rejected";
                    case EXPIRED -> "expired";
                    case OVERFLOW -> "maxlen";
                    case DELIVERY_LIMIT -> "delivery_limit";
                });
    }
}
