package io.millrace.protocol.amqp10;

import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.message.amqp10.Sections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks one sender's messages, and draws out what the engine acts on. */
final class Envelopes {
    /** The header that tells which JMS client published to a topic, so that its own subscribers can leave the message out. */
    static final String ORIGIN = "x-container-id";

    private static final int MAX_ROUTING_KEYS = 5_000;
    private static final List<String> DUE_TIMES = List.of("x-opt-delivery-time", "x-opt-scheduled-enqueue-time");
    private static final String DELAY = "x-opt-delivery-delay";

    record Routed(Message message, Route route) {}

    private final Conversation conversation;
    private final Routes routes;
    private final Fields origin;

    Envelopes(Conversation conversation, Routes routes) {
        this.conversation = conversation;
        this.routes = routes;
        this.origin = Fields.EMPTY.with(ORIGIN, Value.of(conversation.opening().getContainerId()));
    }

    /** It reads every section but the body, so that none can fail whoever reads it later. */
    Routed read(byte[] wire, int from) {
        Sections.Split split = Sections.split(wire, from, wire.length);
        int maxBytes = conversation.settings().maxMessageBytes();
        if (split.body().length > maxBytes) {
            throw Condition.MESSAGE_TOO_LARGE.because(
                    "a body of " + split.body().length + " bytes is larger than the maximum of " + maxBytes);
        }
        Sections.Header header = split.sections().header();
        Sections.Properties properties = split.sections().properties();
        Fields headers = split.sections().headers();
        String userId = properties.userId();
        if (userId != null && !userId.isEmpty() && !conversation.link().rights().mayActAs(userId)) {
            throw Condition.UNAUTHORIZED.because("the user-id '" + userId + "' is not that of the client's login");
        }
        Route route = routes.of(properties, headers);
        Envelope envelope = new Envelope(
                Format.AMQP_10,
                withCopyKeys(route.address(), headers.get("x-cc")),
                header.priority(),
                ttlMillis(header, properties),
                delay(headers),
                List.of(),
                route.type().isTopic() ? origin : Fields.EMPTY,
                split.sections().bytes());
        return new Routed(new Message(envelope, new Body.InMemory(split.body())), route);
    }

    /** A length of time goes before a point in time, since it does not depend on the sender's clock. */
    private long ttlMillis(Sections.Header header, Sections.Properties properties) {
        if (header.ttlMillis() != Envelope.NO_TTL || properties.expiryMillis() <= 0) {
            return Math.min(header.ttlMillis(), Envelope.MAX_TTL_MILLIS);
        }
        return Math.max(
                0, Math.min(properties.expiryMillis() - conversation.link().wallMillis(), Envelope.MAX_TTL_MILLIS));
    }

    private static Delay delay(Fields headers) {
        for (int i = 0; i < DUE_TIMES.size(); i++) {
            Value time = headers.get(DUE_TIMES.get(i));
            if (time != null) {
                return new Delay(Math.max(0, Delay.millis(DUE_TIMES.get(i), time)), true);
            }
        }
        Value length = headers.get(DELAY);
        return length == null ? Delay.of(headers) : Delay.after(Delay.millis(DELAY, length));
    }

    private static Address withCopyKeys(Address address, @Nullable Value copies) {
        if (copies == null) {
            return address;
        }
        if (!(copies instanceof Value.Array keys) || keys.items().size() > MAX_ROUTING_KEYS) {
            throw Condition.INVALID_FIELD.because("x-cc must be a list of up to " + MAX_ROUTING_KEYS + " routing keys");
        }
        return new Address(
                address.exchange(),
                address.key(),
                keys.items().stream().map(key -> Nodes.checked(key.toString())).toList(),
                List.of());
    }
}
