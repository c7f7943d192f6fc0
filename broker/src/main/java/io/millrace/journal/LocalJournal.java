package io.millrace.journal;

import static java.util.Objects.requireNonNull;

import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The journal of a lone node: a batch is committed once it is written and synced, before {@link #propose} returns. */
public final class LocalJournal implements Journal {
    private static final Logger LOG = LoggerFactory.getLogger(LocalJournal.class);

    /** A lone node holds no elections. */
    private static final long TERM = 1;

    public record Sizes(long fileBytes, int maxSpareFiles) {}

    private final Disk disk;
    private final long fileBytes;
    private final SpareFiles spares;
    private final ByteBuffer writeBuffer;
    private final TreeMap<Long, JournalFile> filesByFirstIndex = new TreeMap<>();
    private @Nullable Listener listener;
    private long position = JournalFile.FIRST_BATCH_POSITION;
    private long nextIndex = 1;
    private int lastChecksum;

    /**
     * Finds the end of the journal that goes on from a checkpoint.
     *
     * @throws DamageException if a batch that had been synced cannot be read
     */
    public LocalJournal(Disk disk, long checkpointIndex, Sizes sizes, Executor background, RandomGenerator random) {
        this.disk = disk;
        this.fileBytes = sizes.fileBytes();
        this.spares = new SpareFiles(disk, sizes, background, random);
        this.writeBuffer = ByteBuffer.allocateDirect((int) Math.min(fileBytes, 1 << 20));
        List<JournalFile> files = new ArrayList<>();
        try {
            spares.openAll(files);
            recover(files, checkpointIndex);
        } catch (RuntimeException e) {
            files.forEach(JournalFile::close);
            throw e;
        }
        files.stream().filter(file -> !filesByFirstIndex.containsValue(file)).forEach(spares::recycle);
    }

    @Override
    public void start(long afterIndex, Listener listener) {
        this.listener = listener;
        if (!filesByFirstIndex.isEmpty()) {
            new Chain(new TreeMap<>(filesByFirstIndex)).walk(afterIndex, listener);
            spares.prepare();
        }
    }

    @Override
    public void propose(ByteBuffer batch) {
        long footprint = BatchHeader.footprint(batch.remaining());
        // A batch that is larger than a file makes one grow.
        if (filesByFirstIndex.isEmpty()
                || (position > JournalFile.FIRST_BATCH_POSITION && position + footprint > fileBytes)) {
            filesByFirstIndex.put(nextIndex, spares.take());
            position = JournalFile.FIRST_BATCH_POSITION;
        }
        JournalFile file = filesByFirstIndex.lastEntry().getValue();
        BatchHeader header = new BatchHeader(
                nextIndex, TERM, nextIndex - 1, batch.remaining(), lastChecksum, BatchHeader.checksumOf(batch));
        file.write(position, header, batch, writeBuffer);
        file.sync();
        position += footprint;
        lastChecksum = header.checksum();
        requireNonNull(listener).committed(nextIndex++, batch);
    }

    /** Keeps the file with the checkpoint's own batch, which proves at recovery that table and journal belong together. */
    @Override
    public void release(long index) {
        Long kept = filesByFirstIndex.floorKey(index);
        while (kept != null && filesByFirstIndex.firstKey() < kept) {
            spares.recycle(filesByFirstIndex.pollFirstEntry().getValue());
        }
    }

    @Override
    public void close() {
        filesByFirstIndex.values().forEach(JournalFile::close);
        spares.close();
    }

    private void recover(List<JournalFile> files, long checkpointIndex) {
        List<JournalFile> headless = new ArrayList<>();
        for (JournalFile file : files) {
            // What recovery is about to see must not change with a later power cut.
            file.sync();
            BatchHeader first = file.headerAt(JournalFile.FIRST_BATCH_POSITION);
            if (first == null) {
                headless.add(file);
            } else {
                filesByFirstIndex.put(first.index(), file);
            }
        }
        String where = disk.describe(JournalFile.FOLDER);
        Long start = filesByFirstIndex.floorKey(Math.max(checkpointIndex, 1));
        boolean laterBatchExists = false;
        if (start != null) {
            filesByFirstIndex.headMap(start).clear();
            Chain chain = new Chain(filesByFirstIndex);
            chain.walk(checkpointIndex, (index, batch) -> {});
            if (chain.nextIndex() > checkpointIndex + 1) {
                // It may be only in the system's cache. Syncing is not enough: after a failed sync it counts as clean.
                chain.rewriteLast(writeBuffer);
            }
            position = chain.position();
            nextIndex = chain.nextIndex();
            lastChecksum = chain.lastChecksum();
            where = chain.file().name() + " at byte " + position;
            laterBatchExists = chain.file().vouchesFor(nextIndex, position);
            BatchHeader torn = chain.file().headerAt(position);
            if (!laterBatchExists && torn != null && torn.index() == nextIndex) {
                LOG.warn("Discarding the journal's last batch, in {}: it is incomplete, as after a power cut", where);
            }
        }
        if (laterBatchExists || nextIndex <= checkpointIndex || filesByFirstIndex.higherKey(nextIndex) != null) {
            throw unreadable(where);
        }
        for (JournalFile file : headless) {
            if (file.vouchesFor(nextIndex, JournalFile.FIRST_BATCH_POSITION)) {
                throw unreadable(file.name() + " at byte " + JournalFile.FIRST_BATCH_POSITION);
            }
        }
    }

    private DamageException unreadable(String where) {
        return new DamageException(
                "the journal is damaged: batch " + nextIndex + " had been synced, but cannot be read from " + where);
    }
}
