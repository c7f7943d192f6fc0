package io.millrace.journal;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Precedes each entry in a journal file.
 *
 * @param syncedIndex the last entry known to be synced when this one was written, which tells a torn tail from damage
 * @param previous the checksum of the entry before, so that stale bytes in a recycled file cannot join the chain
 */
record BatchHeader(
        long index,
        long term,
        JournalEntry.Kind kind,
        long syncedIndex,
        int length,
        int previous,
        int contentChecksum) {
    static final int BYTES = 40;

    /** Entries start at multiples of this, which makes the search for one past a damaged spot quick. */
    static final int ALIGNMENT = 8;

    private static final JournalEntry.Kind[] KINDS = JournalEntry.Kind.values();

    static BatchHeader of(JournalEntry entry, long syncedIndex, int previous) {
        ByteBuffer content = entry.content();
        return new BatchHeader(
                entry.index(),
                entry.term(),
                entry.kind(),
                syncedIndex,
                content.remaining(),
                previous,
                checksumOf(content));
    }

    static int checksumOf(ByteBuffer content) {
        CRC32C crc = new CRC32C();
        crc.update(content.duplicate());
        return (int) crc.getValue();
    }

    /** What the next entry names as its {@code previous}. */
    int checksum() {
        return checksumOf(fields(ByteBuffer.allocate(BYTES)).flip());
    }

    /** The space that an entry of this length takes, with its header. */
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
        long index = in.getLong(at);
        int kind = in.getInt(at + 16);
        int unsynced = in.getInt(at + 20);
        int length = in.getInt(at + 24);
        if (kind < 0 || kind >= KINDS.length || unsynced <= 0 || unsynced > index || length < 0) {
            return null;
        }
        BatchHeader header = new BatchHeader(
                index,
                in.getLong(at + 8),
                KINDS[kind],
                index - unsynced,
                length,
                in.getInt(at + 28),
                in.getInt(at + 32));
        return in.getInt(at + 36) == (header.checksum() ^ (int) salt) ? header : null;
    }

    @SuppressWarnings("EnumOrdinal")
    private ByteBuffer fields(ByteBuffer out) {
        return out.putLong(index)
                .putLong(term)
                .putInt(kind.ordinal())
                .putInt((int) (index - syncedIndex))
                .putInt(length)
                .putInt(previous)
                .putInt(contentChecksum);
    }
}
