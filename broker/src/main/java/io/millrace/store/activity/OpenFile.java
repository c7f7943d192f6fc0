package io.millrace.store.activity;

import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.FileHeader;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.SortedSet;
import java.util.TreeSet;
import org.agrona.collections.IntHashSet;

/** The activity file that is being written, with its index so far. {@link ClosedFile} describes the layout. */
final class OpenFile implements AutoCloseable {
    private final Frames frames;
    private final IntHashSet termsOfPage = new IntHashSet();
    private long[] entries = new long[1024];
    private int entryCount;
    private long end = FileHeader.BYTES;
    private long lastIndex;
    private long firstMillis = Long.MAX_VALUE;
    private long lastMillis;

    private OpenFile(Frames frames) {
        this.frames = frames;
    }

    static OpenFile create(Disk disk, long number) {
        String path = ClosedFile.path(number);
        OpenFile created = new OpenFile(new Frames(disk.create(path), disk.describe(path), number));
        try {
            created.frames.file().write(0, ClosedFile.HEADER.encode(number));
        } catch (RuntimeException e) {
            created.close();
            throw e;
        }
        return created;
    }

    /** Takes the pages of an existing file up to a batch, or up to where a crash has torn it. */
    static OpenFile recover(Disk disk, long number, long upToIndex) {
        OpenFile found = new OpenFile(ClosedFile.open(disk, number));
        try {
            while (found.takeNextPage(upToIndex)) {}
        } catch (RuntimeException e) {
            found.close();
            throw e;
        }
        return found;
    }

    long number() {
        return frames.number();
    }

    boolean isEmpty() {
        return end == FileHeader.BYTES;
    }

    /** With its index. */
    long bytes() {
        return end + (long) Long.BYTES * entryCount;
    }

    /** {@link Long#MAX_VALUE} while it has no event. */
    long firstMillis() {
        return firstMillis;
    }

    void append(Page page) {
        take(page, frames.write(end, page.encode()));
    }

    void sync() {
        frames.file().sync();
    }

    /** The positions of the pages that may have any of these terms, which are sorted. */
    SortedSet<Long> find(int[] terms) {
        SortedSet<Long> positions = new TreeSet<>();
        for (int i = 0; i < entryCount; i++) {
            if (Arrays.binarySearch(terms, ClosedFile.termOf(entries[i])) >= 0) {
                positions.add(ClosedFile.positionOf(entries[i]));
            }
        }
        return positions;
    }

    /** Ends the file with its index, and syncs it. */
    ClosedFile finish() {
        Arrays.sort(entries, 0, entryCount);
        return ClosedFile.finish(frames, LongBuffer.wrap(entries, 0, entryCount), lastIndex, firstMillis, lastMillis);
    }

    @Override
    public void close() {
        frames.close();
    }

    private boolean takeNextPage(long upToIndex) {
        ByteBuffer content;
        try {
            content = frames.read(end);
        } catch (DamageException torn) {
            return false;
        }
        Page page = content.hasRemaining() ? Page.decode(content) : null;
        if (page == null || page.index() > upToIndex) {
            return false;
        }
        take(page, end + Frames.OVERHEAD_BYTES + content.remaining());
        return true;
    }

    private void take(Page page, long pageEnd) {
        termsOfPage.clear();
        for (Event event : PageReader.read(page.events())) {
            Terms.forEach(event, this::list);
            firstMillis = Math.min(firstMillis, event.timeMillis());
            lastMillis = Math.max(lastMillis, event.timeMillis());
        }
        lastIndex = page.index();
        end = pageEnd;
    }

    private void list(int term) {
        if (termsOfPage.add(term)) {
            if (entryCount == entries.length) {
                entries = Arrays.copyOf(entries, entryCount + entryCount / 2);
            }
            entries[entryCount++] = ClosedFile.entry(term, end);
        }
    }
}
