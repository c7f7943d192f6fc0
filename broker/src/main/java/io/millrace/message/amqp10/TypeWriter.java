package io.millrace.message.amqp10;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Encoder;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes values, and splices them with bytes that are encoded already. */
public final class TypeWriter {
    private final Encoder out;

    public TypeWriter(int capacity) {
        out = new Encoder(capacity);
    }

    /** Text that is not UTF-8 becomes binary, and a decimal a double. */
    public TypeWriter value(Value value) {
        if (value instanceof Value.Octets octets) {
            boolean isText = value.type() == Value.Type.TEXT && isUtf8(octets.bytes());
            return octets(isText ? Codes.STRING : Codes.BINARY, octets.bytes());
        }
        if (value instanceof Value.Array array) {
            int start = begin(Codes.LIST);
            array.items().forEach(this::value);
            return end(start, array.items().size());
        }
        if (value instanceof Fields fields) {
            int start = begin(Codes.MAP);
            fields.entries().forEach((name, inner) -> string(name).value(inner));
            return end(start, 2 * fields.entries().size());
        }
        long bits = ((Value.Scalar) value).bits();
        return switch (value.type()) {
            case BOOLEAN -> flag(bits != 0);
            case INT8 -> fixed(Codes.BYTE, bits, 1);
            case UINT8 -> fixed(Codes.UBYTE, bits, 1);
            case INT16 -> fixed(Codes.SHORT, bits, 2);
            case UINT16 -> fixed(Codes.USHORT, bits, 2);
            case INT32 -> fixed(Codes.INT, bits, 4);
            case UINT32 -> fixed(Codes.UINT, bits, 4);
            case INT64 -> fixed(Codes.LONG, bits, 8);
            case FLOAT -> fixed(Codes.FLOAT, bits, 4);
            case DOUBLE -> fixed(Codes.DOUBLE, bits, 8);
            case DECIMAL -> fixed(Codes.DOUBLE, Double.doubleToLongBits(Double.parseDouble(value.toString())), 8);
            case TIMESTAMP -> timestamp(bits * 1000);
            default -> nothing();
        };
    }

    public byte[] toArray() {
        return out.toArray();
    }

    TypeWriter section(int number) {
        return code(Codes.DESCRIBED).fixed(Codes.SMALL_ULONG, number, 1);
    }

    TypeWriter nothing() {
        return code(Codes.NULL);
    }

    TypeWriter flag(boolean value) {
        return code(value ? Codes.TRUE : Codes.FALSE);
    }

    TypeWriter timestamp(long millis) {
        return fixed(Codes.TIMESTAMP, millis, 8);
    }

    TypeWriter string(@Nullable String text) {
        return text == null ? nothing() : octets(Codes.STRING, text.getBytes(UTF_8));
    }

    TypeWriter symbol(@Nullable String text) {
        return text == null ? nothing() : octets(Codes.SYMBOL, text.getBytes(UTF_8));
    }

    TypeWriter binary(byte @Nullable [] bytes) {
        return bytes == null ? nothing() : octets(Codes.BINARY, bytes);
    }

    /** A negative number stands for none. */
    TypeWriter optional(int code, long number, int width) {
        return number < 0 ? nothing() : fixed(code, number, width);
    }

    TypeWriter fixed(int code, long bits, int width) {
        return code(code).bits(bits, width);
    }

    /** What precedes this many bytes of a binary, a string or a symbol. */
    TypeWriter prefix(int code, int length) {
        return length < 256 ? fixed(code, length, 1) : fixed(code | Codes.WIDE, length, 4);
    }

    TypeWriter raw(byte[] bytes, int from, int to) {
        out.raw(bytes, from, to - from);
        return this;
    }

    TypeWriter code(int code) {
        out.octet(code);
        return this;
    }

    /** Starts a list, a map or an array. The result is for {@link #end}. */
    int begin(int kind) {
        return code(kind | Codes.WIDE).beginElement();
    }

    /** The same within an array, whose elements share one code. */
    int beginElement() {
        bits(0, 8);
        return out.size();
    }

    TypeWriter end(int start, int count) {
        long sizeAndCount = (out.size() - start + 4L) << 32 | count;
        for (int i = 1; i <= 8; i++) {
            out.replaceOctet(start - i, (int) (sizeAndCount >> (8 * (i - 1))));
        }
        return this;
    }

    TypeWriter strings(List<String> texts) {
        int start = begin(Codes.ARRAY);
        code(Codes.STRING | Codes.WIDE);
        for (String text : texts) {
            byte[] bytes = text.getBytes(UTF_8);
            bits(bytes.length, 4).raw(bytes, 0, bytes.length);
        }
        return end(start, texts.size());
    }

    private TypeWriter octets(int code, byte[] bytes) {
        return prefix(code, bytes.length).raw(bytes, 0, bytes.length);
    }

    private TypeWriter bits(long bits, int width) {
        for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
            out.octet((int) (bits >> shift));
        }
        return this;
    }

    private static boolean isUtf8(byte[] bytes) {
        return Arrays.equals(bytes, new String(bytes, UTF_8).getBytes(UTF_8));
    }
}
