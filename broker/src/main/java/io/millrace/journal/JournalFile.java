package io.millrace.journal;

import io.millrace.store.disk.Disk;
import io.millrace.store.disk.DiskFile;
import io.millrace.store.disk.FileHeader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A file of batches. It is filled with zeros once and then overwritten again and again, because syncing a file that
 * does not grow is about twice as fast. Its name says nothing about its content: its first batch does.
 */
final class JournalFile implements AutoCloseable {
    static final String FOLDER = "journal";
    static final String SUFFIX = ".journal";
    static final String UNFINISHED_SUFFIX = ".new";

    /** The file's header has a page to itself, so that no later write can tear it. */
    static final int FIRST_BATCH_POSITION = 4096;

    private static final FileHeader HEADER = new FileHeader("MRJL", 1);
    private static final int BUFFER_BYTES = 256 << 10;

    private final Disk disk;
    private final String path;
    private final DiskFile file;
    private final long salt;

    JournalFile(Disk disk, String path) {
        this.disk = disk;
        this.path = path;
        this.file = disk.open(path);
        try {
            this.salt = HEADER.check(file, name());
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    static JournalFile create(Disk disk, long number, long size, long salt) {
        String stem = String.format(Locale.ROOT, "%s/%08d", FOLDER, number);
        try (DiskFile file = disk.create(stem + UNFINISHED_SUFFIX)) {
            ByteBuffer zeros = ByteBuffer.allocate((int) Math.min(BUFFER_BYTES, size));
            for (long at = 0; at < size; at += zeros.capacity()) {
                file.write(at, zeros.clear().limit((int) Math.min(zeros.capacity(), size - at)));
            }
            file.write(0, HEADER.encode(salt));
            file.sync();
        } catch (UncheckedIOException e) {
            disk.delete(stem + UNFINISHED_SUFFIX);
            throw e;
        }
        disk.rename(stem + UNFINISHED_SUFFIX, stem + SUFFIX);
        disk.syncFolder(FOLDER);
        return new JournalFile(disk, stem + SUFFIX);
    }

    String name() {
        return disk.describe(path);
    }

    long size() {
        return file.size();
    }

    /** Writes a batch through the given buffer: in one call, unless it is larger. */
    void write(long position, BatchHeader header, ByteBuffer content, ByteBuffer buffer) {
        header.write(buffer.clear(), salt);
        long at = position;
        int copied = 0;
        do {
            int part = Math.min(buffer.remaining(), header.length() - copied);
            buffer.put(content.slice(content.position() + copied, part)).flip();
            copied += part;
            file.write(at, buffer);
            at += buffer.limit();
            buffer.clear();
        } while (copied < header.length());
    }

    void sync() {
        file.sync();
    }

    @Nullable
    BatchHeader headerAt(long position) {
        return BatchHeader.read(read(position, BatchHeader.BYTES), 0, salt);
    }

    /** Returns null unless its content is whole. */
    @Nullable
    JournalEntry entryAt(long position, BatchHeader header) {
        // Only a header that was checked gets here, so the length is one that was written.
        ByteBuffer content = read(position + BatchHeader.BYTES, header.length());
        return content.remaining() == header.length() && BatchHeader.checksumOf(content) == header.contentChecksum()
                ? new JournalEntry(header.index(), header.term(), header.kind(), content)
                : null;
    }

    /** Searches from a position on for the headers of this index and later ones, and gives them by position. */
    SortedMap<Long, BatchHeader> headersFrom(long from, long index) {
        SortedMap<Long, BatchHeader> found = new TreeMap<>();
        long size = size();
        for (long start = from; start < size; start += BUFFER_BYTES) {
            ByteBuffer bytes = read(start, BUFFER_BYTES + BatchHeader.BYTES);
            for (int at = 0;
                    at < BUFFER_BYTES && at + BatchHeader.BYTES <= bytes.limit();
                    at += BatchHeader.ALIGNMENT) {
                long ahead = bytes.getLong(at) - index;
                BatchHeader header = ahead >= 0 && ahead < 1L << 40 ? BatchHeader.read(bytes, at, salt) : null;
                if (header != null) {
                    found.put(start + at, header);
                }
            }
        }
        return found;
    }

    /** Wipes out the header at a position, durably. */
    void erase(long position) {
        file.write(position, ByteBuffer.allocate(BatchHeader.BYTES));
        file.sync();
    }

    void delete() {
        close();
        disk.delete(path);
    }

    @Override
    public void close() {
        file.close();
    }

    private ByteBuffer read(long position, int length) {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        file.read(position, bytes);
        return bytes.flip();
    }
}
