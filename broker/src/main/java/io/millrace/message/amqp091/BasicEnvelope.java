package io.millrace.message.amqp091;

import io.millrace.codec.MalformedException;
import io.millrace.message.Address;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Stamp;
import io.millrace.message.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Draws out of the basic properties what the engine acts on. */
public final class BasicEnvelope {
    private static final int MAX_ROUTING_KEYS = 5_000;

    private BasicEnvelope() {}

    /** Throws an {@link IllegalArgumentException} for a property that is well-formed and makes no sense. */
    public static Envelope of(Address address, BasicProperties sent) {
        BasicProperties properties = sent;
        Fields headers = properties.headers();
        Address full =
                new Address(address.exchange(), address.key(), routingKeys(headers, "CC"), routingKeys(headers, "BCC"));
        Value stamp = headers.get(Stamp.HEADER);
        if (headers.get("BCC") != null || stamp != null) {
            properties = properties.withHeaders(headers.without("BCC").without(Stamp.HEADER));
        }
        Envelope envelope = new Envelope(
                        Format.AMQP_091,
                        full.hasOneKey() ? address : full,
                        properties.priority(),
                        ttlMillis(properties.expiration()),
                        properties.bytes())
                .withDelay(delay(headers));
        return stamp == null ? envelope : envelope.withNote(Stamp.HEADER, stamp);
    }

    private static Delay delay(Fields headers) {
        try {
            return Delay.of(headers);
        } catch (MalformedException e) {
            throw new IllegalArgumentException("invalid message: " + e.getMessage(), e);
        }
    }

    private static List<String> routingKeys(Fields headers, String name) {
        Value value = headers.get(name);
        if (value == null) {
            return List.of();
        }
        if (!(value instanceof Value.Array keys)) {
            throw new IllegalArgumentException(
                    "invalid message: the header " + name + " must be an array of routing keys");
        }
        if (keys.items().size() > MAX_ROUTING_KEYS) {
            throw new IllegalArgumentException(
                    "invalid message: the header " + name + " has more than " + MAX_ROUTING_KEYS + " routing keys");
        }
        return keys.items().stream()
                .filter(key -> key.type() == Value.Type.TEXT)
                .map(Value::toString)
                .toList();
    }

    private static long ttlMillis(@Nullable String expiration) {
        if (expiration == null) {
            return Envelope.NO_TTL;
        }
        String fault;
        try {
            long millis = Long.parseLong(expiration);
            if (millis >= 0 && millis <= Envelope.MAX_TTL_MILLIS) {
                return millis;
            }
            fault = "{" + (millis < 0 ? "value_negative," : "value_too_large,") + millis + "}";
        } catch (NumberFormatException e) {
            fault = "no_integer";
        }
        throw new IllegalArgumentException("invalid expiration '" + expiration + "': " + fault);
    }
}
