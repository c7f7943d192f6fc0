package io.millrace.message.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.MalformedException;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the data types of AMQP 0-9-1, with RabbitMQ's type letters. Bad input gives a {@link MalformedException}. */
public final class FieldReader {
    private final ByteBuffer in;

    public FieldReader(ByteBuffer in) {
        this.in = in;
    }

    public int octet() {
        return Byte.toUnsignedInt(need(1).get());
    }

    public int uint16() {
        return Short.toUnsignedInt(need(2).getShort());
    }

    public long uint32() {
        return Integer.toUnsignedLong(need(4).getInt());
    }

    public long int64() {
        return need(8).getLong();
    }

    public String shortString() {
        try {
            return UTF_8.newDecoder().decode(take(octet())).toString();
        } catch (CharacterCodingException e) {
            throw new MalformedException("a short string is not valid UTF-8");
        }
    }

    public byte[] longString() {
        ByteBuffer content = take(uint32());
        byte[] bytes = new byte[content.remaining()];
        content.get(bytes);
        return bytes;
    }

    public Fields table() {
        return new FieldReader(take(uint32())).entries(0);
    }

    /** Reads all that remains as a table without its length. */
    public Fields tableContent() {
        return entries(0);
    }

    private Fields entries(int depth) {
        if (!in.hasRemaining()) {
            return Fields.EMPTY;
        }
        Map<String, Value> entries = new LinkedHashMap<>();
        while (in.hasRemaining()) {
            entries.putIfAbsent(shortString(), value(depth + 1));
        }
        return new Fields(entries);
    }

    private Value items(int depth) {
        List<Value> items = new ArrayList<>();
        while (in.hasRemaining()) {
            items.add(value(depth + 1));
        }
        return new Value.Array(items);
    }

    private Value value(int depth) {
        if (depth > Value.MAX_DEPTH) {
            throw new MalformedException("tables and arrays nest deeper than " + Value.MAX_DEPTH);
        }
        int letter = octet();
        return switch (letter) {
            case 'V' -> Value.NULL;
            case 't' -> Value.of(octet() != 0);
            case 'b' -> new Value.Scalar(Value.Type.INT8, (byte) octet());
            case 'B' -> new Value.Scalar(Value.Type.UINT8, octet());
            case 's' -> new Value.Scalar(Value.Type.INT16, (short) uint16());
            case 'u' -> new Value.Scalar(Value.Type.UINT16, uint16());
            case 'I' -> new Value.Scalar(Value.Type.INT32, (int) uint32());
            case 'i' -> new Value.Scalar(Value.Type.UINT32, uint32());
            case 'l', 'L' -> Value.of(int64());
            case 'f' -> new Value.Scalar(Value.Type.FLOAT, uint32());
            case 'd' -> new Value.Scalar(Value.Type.DOUBLE, int64());
            case 'D' -> new Value.Scalar(Value.Type.DECIMAL, (long) octet() << 32 | uint32());
            case 'T' -> new Value.Scalar(Value.Type.TIMESTAMP, int64());
            case 'S' -> new Value.Octets(Value.Type.TEXT, longString());
            case 'x' -> new Value.Octets(Value.Type.BYTES, longString());
            case 'A' -> new FieldReader(take(uint32())).items(depth);
            case 'F' -> new FieldReader(take(uint32())).entries(depth);
            default -> throw new MalformedException("unknown field type 0x" + Integer.toHexString(letter));
        };
    }

    private ByteBuffer take(long length) {
        ByteBuffer part = need(length).slice(in.position(), (int) length);
        in.position(in.position() + (int) length);
        return part;
    }

    private ByteBuffer need(long length) {
        if (length > in.remaining()) {
            throw new MalformedException("a field of " + length + " bytes reaches past the end of its data");
        }
        return in;
    }
}
