package io.millrace.store.activity;

import static java.util.Objects.requireNonNull;

import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The folder of activity files. Any thread may call, and all but {@link #offer} may wait for the disk. A fault here costs
 * only the record: it is logged, and never stops the node.
 */
public final class ActivityFiles implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ActivityFiles.class);

    private final Disk disk;
    private final ActivityLimits limits;
    private final ConcurrentLinkedQueue<Page> offered = new ConcurrentLinkedQueue<>();
    private final ArrayDeque<ClosedFile> closed = new ArrayDeque<>();
    private final AtomicBoolean hasGap = new AtomicBoolean();
    private @Nullable OpenFile open;
    private long nextNumber;
    private boolean folderChanged;
    private boolean isFailing;
    private volatile long ageingMillis = Long.MAX_VALUE;
    private volatile boolean hasClosedFiles;

    /** Cuts the files back to the checkpoint, since replay writes the rest again. */
    public ActivityFiles(Disk disk, ActivityLimits limits, long checkpointIndex) {
        this.disk = disk;
        this.limits = limits;
        List<Long> numbers = ClosedFile.numbersOn(disk);
        nextNumber = numbers.isEmpty() ? 1 : numbers.get(numbers.size() - 1) + 1;
        for (int i = numbers.size() - 1; i >= 0; i--) {
            adopt(numbers.get(i), checkpointIndex);
        }
        if (folderChanged) {
            disk.syncFolder(ClosedFile.FOLDER);
        }
        hasGap.set(checkpointIndex > (closed.isEmpty() ? 0 : closed.getLast().lastIndex()));
        dropSurplus(0);
    }

    public ActivityLimits limits() {
        return limits;
    }

    /** When {@link #dropOld} next has something to do. */
    public long ageingMillis() {
        return ageingMillis;
    }

    public boolean hasClosedFiles() {
        return hasClosedFiles;
    }

    /** Writes the pages that were offered. */
    public synchronized void write() {
        for (Page page = offered.poll(); page != null; page = offered.poll()) {
            Page next = page;
            attempt(() -> append(next));
        }
        dropSurplus(0);
    }

    /** Makes all that was offered durable. */
    public synchronized void sync() {
        write();
        attempt(() -> {
            if (open != null) {
                open.sync();
            }
            if (folderChanged) {
                disk.syncFolder(ClosedFile.FOLDER);
                folderChanged = false;
            }
        });
    }

    public synchronized void dropOld(long nowMillis) {
        if (open != null && open.firstMillis() <= nowMillis - limits.fileMillis()) {
            attempt(this::finishFile);
        }
        dropSurplus(nowMillis - limits.maxAgeMillis());
    }

    /** Gives the disk's room back to messages. */
    public synchronized void dropOldest() {
        if (!closed.isEmpty()) {
            delete(closed.removeFirst().number());
        }
    }

    @Override
    public synchronized void close() {
        if (open != null) {
            open.close();
            open = null;
        }
        offered.clear();
    }

    void offer(Page page) {
        offered.add(page);
    }

    /** Whether events were lost since this was last asked. */
    boolean takeGap() {
        return hasGap.get() && hasGap.getAndSet(false);
    }

    Disk disk() {
        return disk;
    }

    /**
     * What a search has to read.
     *
     * @param openPages those of the open file that may have one of its terms
     * @param sinceMillis of the oldest event; {@link Long#MAX_VALUE} if there is none
     */
    record Snapshot(List<ClosedFile> closed, long openNumber, SortedSet<Long> openPages, long sinceMillis) {}

    synchronized Snapshot snapshot(int[] sortedTerms) {
        write();
        long sinceMillis =
                closed.stream().mapToLong(ClosedFile::firstMillis).min().orElse(Long.MAX_VALUE);
        return open == null
                ? new Snapshot(List.copyOf(closed), 0, new TreeSet<>(), sinceMillis)
                : new Snapshot(
                        List.copyOf(closed),
                        open.number(),
                        open.find(sortedTerms),
                        Math.min(sinceMillis, open.firstMillis()));
    }

    /** The files come newest first. */
    private void adopt(long number, long checkpointIndex) {
        try {
            ClosedFile file = ClosedFile.read(disk, number);
            if (file.lastIndex() <= checkpointIndex) {
                closed.addFirst(file);
                return;
            }
        } catch (DamageException unfinished) {
            LOG.debug("Indexing anew: {}", unfinished.getMessage());
        }
        try (OpenFile file = OpenFile.recover(disk, number, checkpointIndex)) {
            if (!file.isEmpty()) {
                closed.addFirst(file.finish());
                return;
            }
        } catch (UncheckedIOException e) {
            LOG.warn("A file of the activity log is given up: {}", e.getMessage());
        }
        delete(number);
    }

    private void append(Page page) {
        if (open == null) {
            folderChanged = true;
            open = OpenFile.create(disk, nextNumber++);
        }
        open.append(page);
        isFailing = false;
        if (open.bytes() >= limits.fileBytes()) {
            finishFile();
        }
    }

    private void finishFile() {
        closed.add(requireNonNull(open).finish());
        open.close();
        open = null;
    }

    /** After a failure nothing is known of the open file's content, so it goes. */
    private void attempt(Runnable change) {
        try {
            change.run();
        } catch (UncheckedIOException e) {
            if (!isFailing) {
                LOG.warn("The activity log loses its newest events: {}", e.getMessage());
            }
            isFailing = true;
            hasGap.set(true);
            if (open != null) {
                open.close();
                open = null;
            }
            if (closed.isEmpty() || closed.getLast().number() < nextNumber - 1) {
                delete(nextNumber - 1);
            }
        }
    }

    private void dropSurplus(long beforeMillis) {
        long bytes = closed.stream().mapToLong(ClosedFile::bytes).sum() + (open == null ? 0 : open.bytes());
        while (!closed.isEmpty()
                && (bytes > limits.maxBytes() || closed.getFirst().lastMillis() < beforeMillis)) {
            bytes -= closed.getFirst().bytes();
            dropOldest();
        }
        long oldestMillis =
                closed.isEmpty() ? Long.MAX_VALUE : closed.getFirst().lastMillis() + limits.maxAgeMillis() + 1;
        hasClosedFiles = !closed.isEmpty();
        boolean openHasEvents = open != null && open.firstMillis() != Long.MAX_VALUE;
        ageingMillis = openHasEvents
                ? Math.min(oldestMillis, requireNonNull(open).firstMillis() + limits.fileMillis())
                : oldestMillis;
    }

    private void delete(long number) {
        try {
            folderChanged = true;
            disk.delete(ClosedFile.path(number));
        } catch (UncheckedIOException e) {
            LOG.warn("A file of the activity log stays: {}", e.getMessage());
        }
    }
}
