package io.millrace.sim;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;

/** A file's bytes twice over: in the system's cache, and on the disk. */
final class FakeFile {
    private static final int SECTOR_BYTES = 512;

    private final BitSet dirtySectors = new BitSet();
    private byte[] cached = {};
    private byte[] durable = {};
    private int durableSize;
    private int damagedAt = -1;
    private byte flippedBits;

    int size() {
        return cached.length;
    }

    int durableSize() {
        return durableSize;
    }

    void read(long position, ByteBuffer into) {
        copy(cached, cached.length, position, into);
    }

    void readDurable(long position, ByteBuffer into) {
        copy(durable, durableSize, position, into);
    }

    void write(int position, ByteBuffer from) {
        int end = position + from.remaining();
        if (end > cached.length) {
            cached = Arrays.copyOf(cached, end);
        }
        from.get(cached, position, end - position);
        dirtySectors.set(position / SECTOR_BYTES, (end + SECTOR_BYTES - 1) / SECTOR_BYTES);
        if (damagedAt >= position && damagedAt < end) {
            damagedAt = -1;
        }
    }

    void sync() {
        writeBack(sector -> true);
        durableSize = cached.length;
    }

    /** As in Linux, what was not written stays in the cache, and no later sync tries it again. */
    void failSync(Dice dice) {
        writeBack(sector -> dice.flip());
    }

    /** Unsynced sectors are all lost, all kept, kept up to a point, or kept in no order. */
    void cutPower(Dice dice) {
        int tear = dice.between(Math.max(0, dirtySectors.nextSetBit(0)), dirtySectors.length());
        boolean grew = !dirtySectors.isEmpty() && dice.flip();
        writeBack(dice.<IntPredicate>pick(
                sector -> false, sector -> true, sector -> sector < tear, sector -> dice.flip()));
        durableSize = grew ? cached.length : durableSize;
        durable = Arrays.copyOf(durable, durableSize);
        cached = durable.clone();
    }

    /** Only for a file that has nothing unsynced. */
    void damage(int position, int bits) {
        damagedAt = position;
        flippedBits = (byte) bits;
        flip();
    }

    boolean isDamaged() {
        return damagedAt >= 0;
    }

    void repair() {
        flip();
        damagedAt = -1;
    }

    private void flip() {
        cached[damagedAt] ^= flippedBits;
        durable[damagedAt] ^= flippedBits;
    }

    private void writeBack(IntPredicate reachesDisk) {
        if (durable.length < cached.length) {
            durable = Arrays.copyOf(durable, cached.length);
        }
        for (int sector = dirtySectors.nextSetBit(0); sector >= 0; sector = dirtySectors.nextSetBit(sector + 1)) {
            if (reachesDisk.test(sector)) {
                int from = sector * SECTOR_BYTES;
                System.arraycopy(cached, from, durable, from, Math.min(SECTOR_BYTES, cached.length - from));
            }
        }
        dirtySectors.clear();
    }

    private static void copy(byte[] bytes, int size, long position, ByteBuffer into) {
        if (position < 0) {
            throw new IllegalArgumentException("Negative position");
        }
        if (position < size) {
            into.put(bytes, (int) position, (int) Math.min(into.remaining(), size - position));
        }
    }

    boolean isSynced() {
        return dirtySectors.isEmpty() && durableSize == cached.length;
    }
}
