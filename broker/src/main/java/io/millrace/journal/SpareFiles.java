package io.millrace.journal;

import io.millrace.store.disk.Disk;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a journal file ready to be written: a recycled one, or a new one made in the background. */
final class SpareFiles implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SpareFiles.class);

    private final Disk disk;
    private final Journal.Sizes sizes;
    private final Executor background;
    private final RandomGenerator random;
    private final ConcurrentLinkedQueue<JournalFile> ready = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean preparing = new AtomicBoolean();
    private long lastNumber;

    /** Guarded by this, as is all work in the background: after {@link #close}, the folder may be another's. */
    private boolean closed;

    SpareFiles(JournalFolder folder) {
        this.disk = folder.disk();
        this.sizes = folder.sizes();
        this.background = folder.background();
        this.random = folder.random();
    }

    /** Opens all the files of the journal's folder, for recovery to sort out. */
    void openAll(List<JournalFile> into) {
        for (String name : disk.list(JournalFile.FOLDER)) {
            String path = JournalFile.FOLDER + "/" + name;
            if (name.endsWith(JournalFile.UNFINISHED_SUFFIX)) {
                disk.delete(path);
            } else if (name.matches("\\d{1,18}" + Pattern.quote(JournalFile.SUFFIX))) {
                lastNumber = Math.max(lastNumber, Long.parseLong(name.replace(JournalFile.SUFFIX, "")));
                into.add(new JournalFile(disk, path));
            }
        }
        // A killed process may have left a name that only the system's cache knows.
        disk.syncFolder(JournalFile.FOLDER);
    }

    JournalFile take() {
        JournalFile file = ready.poll();
        if (file == null) {
            file = JournalFile.create(disk, ++lastNumber, sizes.fileBytes(), random.nextLong());
        }
        prepare();
        return file;
    }

    void recycle(JournalFile file) {
        if (ready.size() < sizes.maxSpareFiles() && file.size() == sizes.fileBytes()) {
            ready.add(file);
        } else {
            background.execute(() -> delete(file));
        }
    }

    void prepare() {
        if (ready.isEmpty() && preparing.compareAndSet(false, true)) {
            long number = ++lastNumber;
            long salt = random.nextLong();
            background.execute(() -> create(number, salt));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        ready.forEach(JournalFile::close);
    }

    private synchronized void create(long number, long salt) {
        try {
            if (!closed) {
                ready.add(JournalFile.create(disk, number, sizes.fileBytes(), salt));
            }
        } catch (UncheckedIOException e) {
            LOG.warn("No spare journal file: {}", e.getMessage());
        } finally {
            preparing.set(false);
        }
    }

    private synchronized void delete(JournalFile file) {
        if (closed) {
            file.close();
        } else {
            file.delete();
        }
    }
}
