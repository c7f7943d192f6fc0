package io.millrace.protocol.amqp091;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.codec.MalformedException;
import io.millrace.message.Address;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Value;
import io.millrace.message.amqp091.BasicProperties;
import io.millrace.node.Link;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the properties of one channel's messages, and draws out what the engine acts on. */
final class Envelopes {
    private static final int MAX_ROUTING_KEYS = 5_000;
    private static final int MAX_REMEMBERED_BYTES = 256;

    private final Link link;
    private final DirectReplies directReplies;

    /** A publisher tends to repeat itself, and then its messages share one envelope. */
    private @Nullable Envelope last;

    Envelopes(Link link, DirectReplies directReplies) {
        this.link = link;
        this.directReplies = directReplies;
    }

    Envelope of(Address address, ByteBuffer encoded) {
        if (last != null && last.address().equals(address) && encoded.equals(ByteBuffer.wrap(last.properties()))) {
            return last;
        }
        byte[] bytes = new byte[encoded.remaining()];
        encoded.get(bytes);
        BasicProperties properties = BasicProperties.parse(bytes);
        String userId = properties.userId();
        if (userId != null && !link.rights().mayActAs(userId)) {
            throw PRECONDITION_FAILED.because("user_id property set to '" + userId + "' but authenticated user was '"
                    + link.rights().principal().name() + "'");
        }
        Fields headers = properties.headers();
        Address full =
                new Address(address.exchange(), address.key(), routingKeys(headers, "CC"), routingKeys(headers, "BCC"));
        if (headers.get("BCC") != null) {
            properties = properties.withHeaders(headers.without("BCC"));
        }
        if (DirectReplies.PSEUDO_QUEUE.equals(properties.replyTo())) {
            properties = properties.withReplyTo(directReplies.address());
        }
        Envelope envelope = new Envelope(
                        Format.AMQP_091,
                        full.hasOneKey() ? address : full,
                        properties.priority(),
                        ttlMillis(properties.expiration()),
                        properties.bytes())
                .withDelay(delay(headers));
        last = bytes.length <= MAX_REMEMBERED_BYTES ? envelope : null;
        return envelope;
    }

    private static Delay delay(Fields headers) {
        try {
            return Delay.of(headers);
        } catch (MalformedException e) {
            throw PRECONDITION_FAILED.because("invalid message: " + e.getMessage());
        }
    }

    private static List<String> routingKeys(Fields headers, String name) {
        Value value = headers.get(name);
        if (value == null) {
            return List.of();
        }
        if (!(value instanceof Value.Array keys)) {
            throw PRECONDITION_FAILED.because(
                    "invalid message: the header " + name + " must be an array of routing keys");
        }
        if (keys.items().size() > MAX_ROUTING_KEYS) {
            throw PRECONDITION_FAILED.because(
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
        throw PRECONDITION_FAILED.because("invalid expiration '" + expiration + "': " + fault);
    }
}
