package io.millrace.sim;

import io.millrace.codec.Encoder;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Body;
import io.millrace.store.SegmentReader;
import io.millrace.store.StoredBody;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An effect for a client, with the whole body if it carries a message. */
record Heard(long client, Effect effect, byte[] body) {
    /** Reads the body now, while its file is sure to be there. */
    static Heard of(long client, Effect effect) {
        return new Heard(
                client,
                effect,
                effect instanceof Effect.Carrier carrier
                        ? bytes(carrier.message().body())
                        : null);
    }

    /** Whether the two say the same in every field and byte, to whichever client. */
    boolean saysTheSameAs(Heard other) {
        return fields().equals(other.fields()) && Arrays.equals(body, other.body);
    }

    @Override
    public String toString() {
        return effect + " for client " + client;
    }

    static Object valueOf(RecordComponent field, Object record) {
        try {
            return field.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private Object fields() {
        if (effect instanceof Effect.Delivery d) {
            return Arrays.asList(
                    d.session(),
                    d.consumerTag(),
                    d.lease(),
                    d.offset(),
                    d.redelivered(),
                    d.deliveryCount(),
                    d.remaining(),
                    envelope(d));
        }
        if (effect instanceof Effect.Enclosure enclosure) {
            return List.of(enclosure.ticket(), envelope(enclosure));
        }
        if (effect instanceof Effect.Answer) {
            return content(effect);
        }
        return effect instanceof Effect.Returned returned ? List.of(returned.session(), envelope(returned)) : effect;
    }

    /** A record's own equality does not look into its arrays. */
    private static Object content(Object value) {
        if (value instanceof Record) {
            List<Object> parts = new ArrayList<>(List.of(value.getClass()));
            for (var field : value.getClass().getRecordComponents()) {
                parts.add(content(valueOf(field, value)));
            }
            return parts;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Heard::content).toList();
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    private static ByteBuffer envelope(Effect.Carrier carrier) {
        Encoder out = new Encoder();
        carrier.message().envelope().write(out);
        return out.view();
    }

    private static byte[] bytes(Body body) {
        if (body instanceof Body.InMemory inMemory) {
            return inMemory.bytes();
        }
        ByteBuffer whole = ByteBuffer.allocate(body.size());
        try (SegmentReader reader = new SegmentReader()) {
            while (whole.hasRemaining()) {
                whole.put(reader.chunk((StoredBody) body, whole.position()));
            }
        }
        return whole.array();
    }
}
