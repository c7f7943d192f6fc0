package io.millrace.journal;

import static java.util.Objects.requireNonNull;

import io.millrace.store.Invariant;
import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The entries of a journal on disk. One thread at a time changes them, and any may read meanwhile. */
final class JournalFiles implements AutoCloseable {
    private final long fileBytes;
    private final SpareFiles spares;
    private final ByteBuffer writeBuffer;
    private final Chain chain;

    /** Keeps a file from being reused or cut while it is read. Appending does not take it. */
    private final Object reading = new Object();

    private boolean closed;

    /** Null unless {@link #append} leaves the sync to the background. */
    private @Nullable TrailingSync trailing;

    /**
     * Recovers the journal that goes on from a checkpoint, as {@link Recovery} describes.
     *
     * @throws DamageException if an entry that had been synced cannot be read
     */
    JournalFiles(JournalFolder folder, long coveredIndex, long reachedIndex, Consumer<JournalEntry> visitor) {
        this.fileBytes = folder.sizes().fileBytes();
        this.spares = new SpareFiles(folder);
        this.writeBuffer = ByteBuffer.allocateDirect((int) Math.min(fileBytes, 1 << 20));
        List<JournalFile> files = new ArrayList<>();
        try {
            spares.openAll(files);
            this.chain = new Recovery(files, coveredIndex)
                    .walk(reachedIndex, folder.disk().describe(JournalFile.FOLDER), visitor);
            rewriteLastWrite(coveredIndex);
        } catch (RuntimeException e) {
            files.forEach(JournalFile::close);
            throw e;
        }
        files.removeAll(chain.files());
        files.forEach(spares::recycle);
        if (lastIndex() > 0) {
            spares.prepare();
        }
    }

    static void deleteAll(Disk disk) {
        disk.list(JournalFile.FOLDER).forEach(name -> disk.delete(JournalFile.FOLDER + "/" + name));
        disk.syncFolder(JournalFile.FOLDER);
    }

    long firstIndex() {
        return chain.firstIndex();
    }

    long lastIndex() {
        return chain.lastIndex();
    }

    /** Returns 0 if there is no such entry. */
    long termAt(long index) {
        return chain.termAt(index);
    }

    /** About how much of the disk the entries take. */
    long bytes() {
        return chain.files().size() * fileBytes;
    }

    /** Returns null if there is no such entry. */
    @Nullable
    JournalEntry read(long index) {
        synchronized (reading) {
            Chain.Place place = closed ? null : chain.placeOf(index);
            if (place == null) {
                return null;
            }
            JournalEntry entry = place.file().entryAt(place.position(), headerOf(index));
            if (entry == null) {
                throw Recovery.unreadable(index, Recovery.describe(place));
            }
            return entry;
        }
    }

    /** From now on, only the earlier files are sure to be synced when {@link #append} returns. Call it before any change. */
    void syncBehind(Executor background, Consumer<Throwable> onFailure) {
        trailing = new TrailingSync(background, lastIndex(), onFailure);
    }

    /** From any thread: returns once all that was appended before the call is synced. */
    void awaitSync() {
        if (trailing != null) {
            trailing.catchUp();
        }
    }

    /** Writes the next entries and syncs them. */
    void append(List<JournalEntry> entries) {
        Invariant.check(entries.get(0).index() == lastIndex() + 1, "an entry came out of order");
        for (int done = 0; done < entries.size(); ) {
            Chain.Place end = chain.end();
            // An entry that is larger than a file makes one grow.
            boolean fits = end != null && end.position() + footprint(entries.get(done)) <= fileBytes;
            done += fill(fits ? requireNonNull(end) : newFile(), entries.subList(done, entries.size()));
        }
    }

    /** Cuts entries off one by one, so that a power cut leaves a shorter journal and never a hole. */
    void truncateAfter(long index) {
        synchronized (reading) {
            while (lastIndex() > index) {
                Chain.Place place = chain.removeLast(lastIndex() > firstIndex() ? headerOf(lastIndex() - 1) : null);
                place.file().erase(place.position());
                if (place.position() == JournalFile.FIRST_BATCH_POSITION) {
                    spares.recycle(place.file());
                }
            }
        }
    }

    /** Leaps to an index. Recovery ignores the anchor until it is told that a checkpoint covers it. */
    void anchorAt(long index, long term) {
        truncateAfter(index - 1);
        fill(newFile(), List.of(new JournalEntry(index, term, JournalEntry.Kind.ANCHOR, ByteBuffer.allocate(0))));
    }

    /** Keeps the file with that entry itself, which proves at recovery that checkpoint and journal belong together. */
    void dropBefore(long index) {
        synchronized (reading) {
            chain.removeBefore(index).forEach(spares::recycle);
        }
    }

    @Override
    public void close() {
        synchronized (reading) {
            closed = true;
            chain.files().forEach(JournalFile::close);
            spares.close();
        }
    }

    private Chain.Place newFile() {
        // Recovery takes a gap before a later file for damage.
        awaitSync();
        return new Chain.Place(spares.take(), JournalFile.FIRST_BATCH_POSITION);
    }

    /** Writes the first entry and all that fit behind it, with one sync. Returns how many that were. */
    private int fill(Chain.Place start, List<JournalEntry> entries) {
        BatchHeader last = chain.last();
        List<BatchHeader> headers = new ArrayList<>(entries.size());
        long position = start.position();
        long syncedIndex = trailing == null ? entries.get(0).index() - 1 : trailing.syncedIndex();
        for (JournalEntry entry : entries) {
            if (!headers.isEmpty() && position + footprint(entry) > fileBytes) {
                break;
            }
            last = BatchHeader.of(entry, syncedIndex, last == null ? 0 : last.checksum());
            start.file().write(position, last, entry.content(), writeBuffer);
            headers.add(last);
            position += footprint(entry);
        }
        if (trailing == null) {
            start.file().sync();
        } else {
            trailing.onWritten(start.file(), entries.get(headers.size() - 1).index());
        }
        position = start.position();
        for (BatchHeader header : headers) {
            chain.add(start.file(), position, header);
            position += BatchHeader.footprint(header.length());
        }
        return headers.size();
    }

    /** It may be only in the system's cache. Syncing is not enough: after a failed sync it counts as clean. */
    private void rewriteLastWrite(long coveredIndex) {
        BatchHeader last = chain.last();
        if (last != null && last.index() > coveredIndex) {
            for (long index = Math.max(last.syncedIndex(), coveredIndex) + 1; index <= last.index(); index++) {
                Chain.Place place = requireNonNull(chain.placeOf(index));
                place.file()
                        .write(
                                place.position(),
                                headerOf(index),
                                requireNonNull(read(index)).content(),
                                writeBuffer);
            }
            requireNonNull(chain.end()).file().sync();
        }
    }

    private BatchHeader headerOf(long index) {
        Chain.Place place = requireNonNull(chain.placeOf(index));
        BatchHeader header = place.file().headerAt(place.position());
        if (header == null || header.index() != index) {
            throw Recovery.unreadable(index, Recovery.describe(place));
        }
        return header;
    }

    private static long footprint(JournalEntry entry) {
        return BatchHeader.footprint(entry.content().remaining());
    }
}
