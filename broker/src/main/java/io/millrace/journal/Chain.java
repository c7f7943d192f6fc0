package io.millrace.journal;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** Walks the batches of a journal in order, from file to file, for as long as each follows from the one before. */
final class Chain {
    private final NavigableMap<Long, JournalFile> filesByFirstIndex;
    private JournalFile file;
    private long position = JournalFile.FIRST_BATCH_POSITION;
    private long lastPosition;
    private long nextIndex;
    private @Nullable BatchHeader last;

    /** Starts at the beginning of the first file. */
    Chain(NavigableMap<Long, JournalFile> filesByFirstIndex) {
        this.filesByFirstIndex = filesByFirstIndex;
        this.nextIndex = filesByFirstIndex.firstKey();
        this.file = filesByFirstIndex.firstEntry().getValue();
    }

    /** Goes to the end, and gives the listener the batches after an index. The content of others is not read. */
    void walk(long afterIndex, Journal.Listener listener) {
        while (true) {
            JournalFile next = filesByFirstIndex.get(nextIndex);
            if (next != null) {
                file = next;
                position = JournalFile.FIRST_BATCH_POSITION;
            }
            BatchHeader header = file.headerAt(position);
            if (header == null
                    || header.index() != nextIndex
                    || (last != null && header.previous() != last.checksum())) {
                return;
            }
            if (nextIndex > afterIndex) {
                ByteBuffer content = file.contentAt(position, header);
                if (content == null) {
                    return;
                }
                listener.committed(nextIndex, content);
            }
            lastPosition = position;
            position += BatchHeader.footprint(header.length());
            last = header;
            nextIndex++;
        }
    }

    /** Writes the batch that the walk ended with once more, as it is, and syncs it. */
    void rewriteLast(ByteBuffer buffer) {
        BatchHeader header = requireNonNull(last);
        JournalFile home = filesByFirstIndex.floorEntry(header.index()).getValue();
        home.write(lastPosition, header, requireNonNull(home.contentAt(lastPosition, header)), buffer);
        home.sync();
    }

    JournalFile file() {
        return file;
    }

    long position() {
        return position;
    }

    long nextIndex() {
        return nextIndex;
    }

    int lastChecksum() {
        return last == null ? 0 : last.checksum();
    }
}
