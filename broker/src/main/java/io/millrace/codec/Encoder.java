package io.millrace.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.function.BiConsumer;

/** A growing buffer of variable-length numbers, text and bytes, which {@link Decoder} reads back. */
public final class Encoder {
    private static final int MAX_NUMBER_BYTES = 10;

    private byte[] buffer;
    private int size;

    public Encoder() {
        this(64);
    }

    public Encoder(int capacity) {
        buffer = new byte[capacity];
    }

    public Encoder octet(int value) {
        reserve(1);
        buffer[size++] = (byte) value;
        return this;
    }

    public Encoder flag(boolean value) {
        return octet(value ? 1 : 0);
    }

    /** Any long is safe; small values that are not negative are the shortest. */
    public Encoder number(long value) {
        reserve(MAX_NUMBER_BYTES);
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            buffer[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        buffer[size++] = (byte) rest;
        return this;
    }

    /** For values near zero of either sign. */
    public Encoder signed(long value) {
        return number((value << 1) ^ (value >> 63));
    }

    /** Stores a constant by its position, so a stored enum may only grow at its end. */
    @SuppressWarnings("EnumOrdinal")
    public Encoder choice(Enum<?> value) {
        return number(value.ordinal());
    }

    public Encoder text(String value) {
        return bytes(value.getBytes(UTF_8));
    }

    public Encoder bytes(byte[] value) {
        return number(value.length).raw(value, 0, value.length);
    }

    /** Appends bytes without their length. */
    public Encoder raw(byte[] value, int from, int length) {
        reserve(length);
        System.arraycopy(value, from, buffer, size, length);
        size += length;
        return this;
    }

    public <T> Encoder list(Collection<T> items, BiConsumer<T, Encoder> writer) {
        number(items.size());
        for (T item : items) {
            writer.accept(item, this);
        }
        return this;
    }

    public Encoder texts(List<String> items) {
        return list(items, (item, out) -> out.text(item));
    }

    public Encoder textMap(SortedMap<String, String> map) {
        return list(map.entrySet(), (entry, out) -> out.text(entry.getKey()).text(entry.getValue()));
    }

    /** Changes one that is already written. */
    public void replaceOctet(int position, int value) {
        buffer[position] = (byte) value;
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }

    public byte[] toArray() {
        return Arrays.copyOf(buffer, size);
    }

    /** The bytes written so far, without a copy: valid until this encoder is next changed. */
    public ByteBuffer view() {
        return ByteBuffer.wrap(buffer, 0, size);
    }

    private void reserve(int more) {
        if (buffer.length - size < more) {
            // The slack spares a second copy for the few bytes that follow a large body.
            buffer = Arrays.copyOf(buffer, Math.max(size + more + Math.min(more, 4096), size + size / 2));
        }
    }
}
