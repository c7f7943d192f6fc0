package io.millrace.store.table;

import io.millrace.codec.MalformedException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;

/** Keys that are a tag and then numbers, and sort in that order. The numbers are not negative. */
public final class Keys {
    public static final Comparator<byte[]> ORDER = Arrays::compareUnsigned;

    private Keys() {}

    public static byte[] of(int tag, long... numbers) {
        ByteBuffer key = ByteBuffer.allocate(1 + Long.BYTES * numbers.length).put((byte) tag);
        for (long number : numbers) {
            key.putLong(number);
        }
        return key.array();
    }

    public static int tag(byte[] key) {
        requireLength(key, 1);
        return Byte.toUnsignedInt(key[0]);
    }

    public static long number(byte[] key, int index) {
        requireLength(key, 1 + Long.BYTES * (index + 1));
        return ByteBuffer.wrap(key).getLong(1 + Long.BYTES * index);
    }

    /** The least key that is greater than this one. */
    public static byte[] after(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    private static void requireLength(byte[] key, int bytes) {
        if (key.length < bytes) {
            throw new MalformedException("a key of the table ends too soon");
        }
    }
}
