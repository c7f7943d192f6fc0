package io.millrace.sim;

import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.message.amqp091.FieldWriter;
import java.nio.ByteBuffer;

/** Makes messages that each carry an id, in the place of AMQP's timestamp so that a body may be empty. */
public final class Messages {
    private static final int HEADERS_AND_TIMESTAMP = 0x2040;

    private long lastId;

    static long id(Message message) {
        byte[] properties = message.envelope().properties();
        return ByteBuffer.wrap(properties).getLong(properties.length - Long.BYTES);
    }

    /** From names and values in turn. A value is text, a whole number, a boolean or a {@link Value}. */
    public static Fields fields(Object... pairs) {
        Fields fields = Fields.EMPTY;
        for (int i = 0; i < pairs.length; i += 2) {
            fields = fields.with((String) pairs[i], value(pairs[i + 1]));
        }
        return fields;
    }

    public Message create(Address address, byte[] body) {
        return create(address, Fields.EMPTY, 0, Envelope.NO_TTL, body);
    }

    public Message create(Address address, Fields headers, int priority, long ttlMillis, byte[] body) {
        byte[] properties = new FieldWriter()
                .uint16(HEADERS_AND_TIMESTAMP)
                .table(headers)
                .int64(++lastId)
                .toArray();
        return new Message(
                new Envelope(Format.AMQP_091, address, priority, ttlMillis, properties).withDelay(Delay.of(headers)),
                new Body.InMemory(body));
    }

    static Value value(Object value) {
        if (value instanceof String text) {
            return Value.of(text);
        }
        if (value instanceof Number number) {
            return Value.of(number.longValue());
        }
        return value instanceof Boolean flag ? Value.of(flag.booleanValue()) : (Value) value;
    }
}
