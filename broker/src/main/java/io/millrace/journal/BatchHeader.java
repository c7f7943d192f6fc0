package io.millrace.journal;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Precedes each batch in a journal file.
 *
 * @param syncedIndex the last batch known to be synced when this one was written, which tells a torn tail from damage
 * @param previous the checksum of the batch before, so that stale bytes in a recycled file cannot join the chain
 */
record BatchHeader(long index, long term, long syncedIndex, int length, int previous, int contentChecksum) {
    static final int BYTES = 40;

    /** Batches start at multiples of this, which makes the search for one past a damaged spot quick. */
    static final int ALIGNMENT = 8;

    static int checksumOf(ByteBuffer content) {
        CRC32C crc = new CRC32C();
        crc.update(content.duplicate());
        return (int) crc.getValue();
    }

    /** What the next batch names as its {@code previous}. */
    int checksum() {
        return checksumOf(fields(ByteBuffer.allocate(BYTES)).flip());
    }

    /** The space that a batch of this length takes, with its header. */
    static long footprint(int length) {
        return (BYTES + length + ALIGNMENT - 1L) & -ALIGNMENT;
    }

    /** The file's secret salt keeps a message that looks like a header from passing as one. */
    void write(ByteBuffer out, long salt) {
        fields(out).putInt(checksum() ^ (int) salt);
    }

    /** Returns null unless a header stands there. */
    static @Nullable BatchHeader read(ByteBuffer in, int at, long salt) {
        if (at + BYTES > in.limit()) {
            return null;
        }
        BatchHeader header = new BatchHeader(
                in.getLong(at),
                in.getLong(at + 8),
                in.getLong(at + 16),
                in.getInt(at + 24),
                in.getInt(at + 28),
                in.getInt(at + 32));
        boolean plausible = header.length >= 0 && header.syncedIndex >= 0 && header.syncedIndex < header.index;
        return plausible && in.getInt(at + 36) == (header.checksum() ^ (int) salt) ? header : null;
    }

    private ByteBuffer fields(ByteBuffer out) {
        return out.putLong(index)
                .putLong(term)
                .putLong(syncedIndex)
                .putInt(length)
                .putInt(previous)
                .putInt(contentChecksum);
    }
}
