package io.millrace.node;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * The latest offset of each key, in bounded memory. A key is known by 128 bits of a cryptographic hash, so that no producer
 * can make one key stand for another. One thread at a time uses it.
 */
final class KeyMap {
    static final long ABSENT = -1;

    /** Two halves of the hash, and the offset plus one, which is 0 in a free slot. */
    private static final int SLOT_LONGS = 3;

    private static final int MIN_SLOTS = 16;

    private final MessageDigest digest = newDigest();
    private final ByteBuffer prefix = ByteBuffer.allocate(Long.BYTES);
    private final int maxSlots;
    private long[] table;
    private int size;

    KeyMap(long maxBytes) {
        // While it grows for the last time, it takes half as much again.
        this.maxSlots = (int) Math.max(MIN_SLOTS, Math.min(1 << 28, maxBytes * 2 / 3 / SLOT_LONGS / Long.BYTES));
        int slots = maxSlots;
        while (slots >= 2 * MIN_SLOTS) {
            slots = (slots + 1) / 2;
        }
        this.table = new long[SLOT_LONGS * slots];
    }

    boolean isHalfFull() {
        return size >= capacity(maxSlots) / 2;
    }

    long get(long logId, ByteBuffer key) {
        ByteBuffer hash = hash(logId, key);
        return table[find(hash.getLong(), hash.getLong()) + 2] - 1;
    }

    /** Returns false if the key is new and there is no room for it. */
    boolean put(long logId, ByteBuffer key, long offset) {
        int slots = table.length / SLOT_LONGS;
        if (size == capacity(slots) && slots < maxSlots) {
            growTo(Math.min(maxSlots, 2 * slots));
        }
        ByteBuffer hash = hash(logId, key);
        long high = hash.getLong();
        long low = hash.getLong();
        int at = find(high, low);
        if (table[at + 2] == 0) {
            if (size == capacity(maxSlots)) {
                return false;
            }
            size++;
        }
        table[at] = high;
        table[at + 1] = low;
        table[at + 2] = offset + 1;
        return true;
    }

    private static int capacity(int slots) {
        return slots / 4 * 3;
    }

    /** Where this hash is, or would go. */
    private int find(long high, long low) {
        int at = SLOT_LONGS * Math.floorMod(high, table.length / SLOT_LONGS);
        while (table[at + 2] != 0 && (table[at] != high || table[at + 1] != low)) {
            at = (at + SLOT_LONGS) % table.length;
        }
        return at;
    }

    private void growTo(int slots) {
        long[] old = table;
        table = new long[SLOT_LONGS * slots];
        for (int from = 0; from < old.length; from += SLOT_LONGS) {
            if (old[from + 2] != 0) {
                System.arraycopy(old, from, table, find(old[from], old[from + 1]), SLOT_LONGS);
            }
        }
    }

    private ByteBuffer hash(long logId, ByteBuffer key) {
        digest.update(prefix.putLong(0, logId).array());
        digest.update(key);
        return ByteBuffer.wrap(digest.digest());
    }

    private static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }
}
