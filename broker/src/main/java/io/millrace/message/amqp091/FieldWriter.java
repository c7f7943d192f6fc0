package io.millrace.message.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Encoder;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;

/** Writes the data types of AMQP 0-9-1. */
public final class FieldWriter {
    public static final int MAX_SHORT_STRING_BYTES = 255;

    private final Encoder out = new Encoder();

    public FieldWriter octet(int value) {
        out.octet(value);
        return this;
    }

    public FieldWriter uint16(int value) {
        return bigEndian(value, 2);
    }

    public FieldWriter uint32(long value) {
        return bigEndian(value, 4);
    }

    public FieldWriter int64(long value) {
        return bigEndian(value, 8);
    }

    /** Cuts text that is too long, between two characters. */
    public FieldWriter shortString(String text) {
        ByteBuffer bytes = ByteBuffer.allocate(Math.min(MAX_SHORT_STRING_BYTES, 3 * text.length()));
        UTF_8.newEncoder().encode(CharBuffer.wrap(text), bytes, true);
        return octet(bytes.position()).raw(bytes.array(), 0, bytes.position());
    }

    public FieldWriter longString(byte[] bytes) {
        return uint32(bytes.length).raw(bytes, 0, bytes.length);
    }

    public FieldWriter table(Fields fields) {
        FieldWriter content = new FieldWriter();
        fields.entries().forEach((name, value) -> content.shortString(name).value(value));
        return longString(content.toArray());
    }

    public byte[] toArray() {
        return out.toArray();
    }

    FieldWriter raw(byte[] bytes, int from, int length) {
        out.raw(bytes, from, length);
        return this;
    }

    private FieldWriter value(Value value) {
        long bits = value instanceof Value.Scalar scalar ? scalar.bits() : 0;
        return switch (value.type()) {
            case NULL -> octet('V');
            case BOOLEAN -> octet('t').bigEndian(bits, 1);
            case INT8 -> octet('b').bigEndian(bits, 1);
            case UINT8 -> octet('B').bigEndian(bits, 1);
            case INT16 -> octet('s').bigEndian(bits, 2);
            case UINT16 -> octet('u').bigEndian(bits, 2);
            case INT32 -> octet('I').bigEndian(bits, 4);
            case UINT32 -> octet('i').bigEndian(bits, 4);
            case INT64 -> octet('l').bigEndian(bits, 8);
            case FLOAT -> octet('f').bigEndian(bits, 4);
            case DOUBLE -> octet('d').bigEndian(bits, 8);
            case DECIMAL -> octet('D').bigEndian(bits, 5);
            case TIMESTAMP -> octet('T').bigEndian(bits, 8);
            case TEXT -> octet('S').longString(((Value.Octets) value).bytes());
            case BYTES -> octet('x').longString(((Value.Octets) value).bytes());
            case ARRAY -> octet('A').array((Value.Array) value);
            case TABLE -> octet('F').table((Fields) value);
        };
    }

    private FieldWriter array(Value.Array array) {
        FieldWriter content = new FieldWriter();
        array.items().forEach(content::value);
        return longString(content.toArray());
    }

    private FieldWriter bigEndian(long value, int bytes) {
        for (int shift = 8 * (bytes - 1); shift >= 0; shift -= 8) {
            out.octet((int) (value >>> shift));
        }
        return this;
    }
}
