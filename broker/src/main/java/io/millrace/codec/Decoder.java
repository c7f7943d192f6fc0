package io.millrace.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Reads what {@link Encoder} wrote. Any other input gives values or a {@link MalformedException}. */
public final class Decoder {
    private final byte[] buffer;
    private final int end;
    private int position;

    public Decoder(byte[] buffer) {
        this(buffer, 0, buffer.length);
    }

    /** Reads what remains of a buffer on the heap. */
    public Decoder(ByteBuffer bytes) {
        this(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    }

    public Decoder(byte[] buffer, int from, int length) {
        this.buffer = buffer;
        this.position = from;
        this.end = from + length;
    }

    public int octet() {
        if (position == end) {
            throw new MalformedException("the data end too soon");
        }
        return buffer[position++] & 0xFF;
    }

    public boolean flag() {
        return octet() != 0;
    }

    public long number() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int octet = octet();
            value |= (long) (octet & 0x7F) << shift;
            if (octet < 0x80) {
                return value;
            }
        }
        throw new MalformedException("a number is longer than 64 bits");
    }

    /** A number that is not negative and fits an int. */
    public int count() {
        long value = number();
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw new MalformedException(value + " is out of range for a count");
        }
        return (int) value;
    }

    public long signed() {
        long value = number();
        return (value >>> 1) ^ -(value & 1);
    }

    public <E extends Enum<E>> E choice(E[] constants) {
        int ordinal = count();
        if (ordinal >= constants.length) {
            throw new MalformedException(
                    "no " + constants[0].getDeclaringClass().getSimpleName() + " has the number " + ordinal);
        }
        return constants[ordinal];
    }

    public String text() {
        int length = length();
        return length == 0 ? "" : new String(buffer, skip(length), length, UTF_8);
    }

    public byte[] bytes() {
        int length = length();
        int from = skip(length);
        return Arrays.copyOfRange(buffer, from, from + length);
    }

    /** Passes over what {@link #bytes} would read, and returns where its content starts. */
    public int skipBytes() {
        return skip(length());
    }

    public <T> List<T> list(Function<Decoder, T> reader) {
        int size = length();
        List<T> items = new ArrayList<>(Math.min(size, 64));
        for (int i = 0; i < size; i++) {
            items.add(reader.apply(this));
        }
        return items;
    }

    public List<String> texts() {
        return list(Decoder::text);
    }

    public SortedMap<String, String> textMap() {
        SortedMap<String, String> map = new TreeMap<>();
        for (int left = length(); left > 0; left--) {
            map.put(text(), text());
        }
        return map;
    }

    public boolean hasMore() {
        return position < end;
    }

    private int length() {
        int length = count();
        if (length > end - position) {
            throw new MalformedException("a length of " + length + " reaches past the end of the data");
        }
        return length;
    }

    private int skip(int length) {
        position += length;
        return position - length;
    }
}
