package io.millrace.message.amqp10;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.MalformedException;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Steps through encoded values. Passing one over costs the same whatever it holds. Faults are {@link MalformedException}s. */
public final class TypeReader {
    /** How deep lists, maps, arrays and described values may nest. */
    public static final int MAX_DEPTH = 32;

    private final byte[] bytes;
    private int at;
    private int end;

    public TypeReader(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.at = from;
        this.end = to;
    }

    /** The next value, as the nearest type that every protocol has. */
    public Value value() {
        return value(0);
    }

    /** Goes through the next value and its descriptors, without decoding them, and refuses them if they nest too deep. */
    public void checkDepth() {
        walk(walkConstructor(0), 0);
    }

    int position() {
        return at;
    }

    boolean hasMore() {
        return at < end;
    }

    /** Reads what starts a section, and returns its number. */
    int section() {
        if (octet() != Codes.DESCRIBED) {
            throw new MalformedException("a message must consist of sections");
        }
        long number =
                Codes.narrow(peek()) == Codes.SYMBOL ? Codes.HEADER + Codes.SECTION_NAMES.indexOf(text()) : number(-1);
        if (number < Codes.HEADER || number > Codes.FOOTER) {
            throw new MalformedException("a message has a section of an unknown kind");
        }
        return (int) number;
    }

    /** Goes into a list or a map, which then is all that is left to read. Returns its count of values, keys included. */
    int enter(int kind) {
        int code = octet();
        if (code == Codes.NULL || (code == Codes.LIST_0 && kind == Codes.LIST)) {
            end = at;
            return 0;
        }
        if (Codes.narrow(code) != kind) {
            throw new MalformedException("a " + (kind == Codes.MAP ? "map" : "list") + " was expected");
        }
        return count(code);
    }

    /** Reads what precedes a binary, a string or a null, and returns false for any other value. Its bytes need not follow. */
    boolean skipContentPrefix() {
        int code = octet();
        if (Codes.narrow(code) == Codes.BINARY || Codes.narrow(code) == Codes.STRING) {
            unsigned(sizeWidth(code));
            return true;
        }
        return code == Codes.NULL;
    }

    /** Like all that follow, it takes the end of a list for a null, since trailing nulls are left out. */
    void skip() {
        if (hasMore()) {
            skip(0);
        }
    }

    boolean flag() {
        return hasMore() && value().equals(Value.of(true));
    }

    /** An integer of any width, or a timestamp's milliseconds. */
    long number(long absent) {
        int code = hasMore() ? octet() : Codes.NULL;
        return switch (code) {
            case Codes.NULL -> absent;
            case Codes.UINT_0, Codes.ULONG_0 -> 0;
            case Codes.UBYTE, Codes.SMALL_UINT, Codes.SMALL_ULONG, Codes.USHORT, Codes.UINT -> unsigned(width(code));
            case Codes.ULONG, Codes.LONG, Codes.TIMESTAMP -> unsigned(8);
            case Codes.BYTE, Codes.SMALL_INT, Codes.SMALL_LONG, Codes.SHORT, Codes.INT -> signed(width(code));
            default -> throw new MalformedException("a number was expected");
        };
    }

    /** Any value as text. */
    @Nullable
    String text() {
        int code = hasMore() ? peek() : Codes.NULL;
        if (Codes.narrow(code) == Codes.STRING || Codes.narrow(code) == Codes.SYMBOL) {
            int length = length(octet());
            at += length;
            return new String(bytes, at - length, length, UTF_8);
        }
        Value value = hasMore() ? value() : Value.NULL;
        return value.equals(Value.NULL) ? null : value.toString();
    }

    /** A message id or a correlation id as text; binary ones in hexadecimal. */
    @Nullable
    String id() {
        return hasMore() && Codes.narrow(peek()) == Codes.BINARY
                ? HexFormat.of().formatHex(content(octet()))
                : text();
    }

    private int peek() {
        require(1);
        return bytes[at] & 0xFF;
    }

    private void skip(int depth) {
        requireShallow(depth);
        int code = octet();
        if (code == Codes.DESCRIBED) {
            skip(depth + 1);
            skip(depth + 1);
        } else {
            int length = length(code);
            at += length;
        }
    }

    private int walkConstructor(int depth) {
        int code = octet();
        for (int inner = depth + 1; code == Codes.DESCRIBED; inner++) {
            requireShallow(inner);
            walk(walkConstructor(inner), inner);
            code = octet();
        }
        return code;
    }

    private void walk(int code, int depth) {
        if (code < Codes.LIST) {
            int length = length(code);
            at += length;
            return;
        }
        requireShallow(depth + 1);
        int outerEnd = end;
        int count = count(code);
        boolean isArray = Codes.narrow(code) == Codes.ARRAY && hasMore();
        int shared = isArray ? walkConstructor(depth + 1) : 0;
        for (int i = 0; i < count; i++) {
            walk(isArray ? shared : walkConstructor(depth + 1), depth + 1);
        }
        at = end;
        end = outerEnd;
    }

    private Value value(int depth) {
        return value(constructor(depth), depth);
    }

    /** A descriptor means nothing to other protocols. */
    private int constructor(int depth) {
        int code = octet();
        for (int inner = depth + 1; code == Codes.DESCRIBED; inner++) {
            skip(inner);
            code = octet();
        }
        return code;
    }

    private Value value(int code, int depth) {
        return switch (Codes.narrow(code)) {
            case Codes.NULL -> Value.NULL;
            case Codes.TRUE, Codes.FALSE -> Value.of(code == Codes.TRUE);
            case Codes.BOOLEAN -> Value.of(octet() != 0);
            case Codes.UBYTE -> new Value.Scalar(Value.Type.UINT8, octet());
            case Codes.BYTE -> new Value.Scalar(Value.Type.INT8, signed(1));
            case Codes.USHORT -> new Value.Scalar(Value.Type.UINT16, unsigned(2));
            case Codes.SHORT -> new Value.Scalar(Value.Type.INT16, signed(2));
            case Codes.UINT_0, Codes.SMALL_UINT, Codes.UINT ->
                new Value.Scalar(Value.Type.UINT32, unsigned(width(code)));
            case Codes.SMALL_INT, Codes.INT -> new Value.Scalar(Value.Type.INT32, signed(width(code)));
            case Codes.SMALL_LONG, Codes.LONG -> Value.of(signed(width(code)));
            case Codes.ULONG_0, Codes.SMALL_ULONG, Codes.ULONG -> {
                long bits = unsigned(width(code));
                yield bits >= 0 ? Value.of(bits) : Value.of(Long.toUnsignedString(bits));
            }
            case Codes.FLOAT -> new Value.Scalar(Value.Type.FLOAT, signed(4));
            case Codes.DOUBLE -> new Value.Scalar(Value.Type.DOUBLE, signed(8));
            case Codes.TIMESTAMP -> new Value.Scalar(Value.Type.TIMESTAMP, Math.floorDiv(signed(8), 1000));
            case Codes.CHAR -> {
                int point = (int) signed(4);
                yield Value.of(Character.toString(Character.isValidCodePoint(point) ? point : 0xFFFD));
            }
            case Codes.UUID ->
                Value.of("%08x-%04x-%04x-%04x-%012x"
                        .formatted(unsigned(4), unsigned(2), unsigned(2), unsigned(2), unsigned(6)));
            case Codes.STRING, Codes.SYMBOL -> new Value.Octets(Value.Type.TEXT, content(code));
            case Codes.BINARY, Codes.DECIMAL_32, Codes.DECIMAL_64, Codes.DECIMAL_128 ->
                new Value.Octets(Value.Type.BYTES, content(code));
            case Codes.LIST_0 -> new Value.Array(List.of());
            case Codes.LIST, Codes.MAP, Codes.ARRAY -> compound(code, depth + 1);
            default -> throw unknown(code);
        };
    }

    private Value compound(int code, int depth) {
        requireShallow(depth);
        int outerEnd = end;
        int count = count(code);
        Value value;
        if (Codes.narrow(code) == Codes.MAP) {
            Map<String, Value> entries = new LinkedHashMap<>();
            for (int i = 0; i < count; i += 2) {
                entries.put(value(depth).toString(), value(depth));
            }
            value = new Fields(entries);
        } else {
            boolean isArray = Codes.narrow(code) == Codes.ARRAY && count > 0;
            int shared = isArray ? constructor(depth) : 0;
            List<Value> items = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                items.add(isArray ? value(shared, depth) : value(depth));
            }
            value = new Value.Array(items);
        }
        at = end;
        end = outerEnd;
        return value;
    }

    /** Narrows the reader to a compound's values. More of them than bytes would let a few bytes stand for much memory. */
    private int count(int code) {
        int length = length(code);
        end = at + length;
        long count = unsigned(sizeWidth(code));
        if (count > end - at || (Codes.narrow(code) == Codes.MAP && count % 2 != 0)) {
            throw new MalformedException("a list, map or array has a wrong count");
        }
        return (int) count;
    }

    private byte[] content(int code) {
        int length = length(code);
        at += length;
        return Arrays.copyOfRange(bytes, at - length, at);
    }

    /** Reads a value's size if it has one, and checks that so many bytes follow. */
    private int length(int code) {
        if (code < Codes.NULL) {
            throw unknown(code);
        }
        long length = code < Codes.BINARY ? width(code) : unsigned(sizeWidth(code));
        require(length);
        return (int) length;
    }

    private int octet() {
        require(1);
        return bytes[at++] & 0xFF;
    }

    private long signed(int width) {
        int spare = Long.SIZE - Byte.SIZE * width;
        return unsigned(width) << spare >> spare;
    }

    private long unsigned(int width) {
        require(width);
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = value << 8 | (bytes[at++] & 0xFF);
        }
        return value;
    }

    private void require(long length) {
        if (length > end - at) {
            throw new MalformedException("a value is cut short");
        }
    }

    /** The upper half of a code gives the width of its value: 0, 1, 2, 4, 8 or 16 bytes. */
    private static int width(int code) {
        return (1 << ((code >> 4) - 4)) >> 1;
    }

    private static int sizeWidth(int code) {
        return (code & Codes.WIDE) == 0 ? 1 : 4;
    }

    private static void requireShallow(int depth) {
        if (depth > MAX_DEPTH) {
            throw new MalformedException("values nest deeper than " + MAX_DEPTH);
        }
    }

    private static MalformedException unknown(int code) {
        return new MalformedException("no type has the code 0x" + Integer.toHexString(code));
    }
}
