package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Row;
import io.millrace.store.table.Table;
import io.millrace.store.table.TableFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The durable state of one shard: objects, logs and a sorted table, as of the last checkpoint and since. */
public final class Store implements AutoCloseable {
    /** Keys of the table with a lower tag are the store's own. */
    public static final int FIRST_FREE_TAG = 16;

    static final int MARK_TAG = 0;
    static final int OBJECT_TAG = 1;
    static final int SEGMENT_TAG = 2;
    static final int NOTE_TAG = 3;

    private static final int OBJECT_BYTES = 128;

    /** A checkpoint rewrites about this many segments' worth of old messages, so that it ends soon. */
    static final int SEGMENTS_PER_MERGE = 4;

    /** Under load it may gather and compact this many times what is new, or it would fall ever further behind. */
    private static final int REWRITES_PER_NEW_BYTE = 3;

    /** Short runs are left alone while there is less than one for this much of the cache: about three times what one takes. */
    private static final int CACHE_BYTES_PER_RUN = 256;

    /**
     * The scale that a store works at.
     *
     * @param cacheBytes memory for blocks read from segments
     * @param segmentBytes the size of a typical segment, against which others count as small or large
     */
    public record Sizes(long cacheBytes, long segmentBytes) {}

    private final Disk disk;
    private final Sizes sizes;
    private final TableFile tableFile;
    private final Table table;
    private final Segments segments;
    private final BlockCache cache;
    private final Map<Log, Sifting> siftings = new LinkedHashMap<>();
    private List<Persistent> changed = new ArrayList<>();
    private @Nullable Checkpoint running;
    private long nextCheckpoint = 2;
    private long checkpointIndex;
    private long nextId;
    private UnsavedMessages unsavedMessages = new UnsavedMessages();
    private long savingBytes;
    private boolean hadRoomToCompact = true;

    /** Belongs to whichever thread writes a checkpoint. */
    private long nextSegmentId;

    /** Takes over the table file, and closes it in the end. */
    public Store(Disk disk, TableFile tableFile, Sizes sizes) {
        this.disk = disk;
        this.sizes = sizes;
        this.tableFile = tableFile;
        this.table = new Table(tableFile);
        this.segments = new Segments(disk, sizes.segmentBytes());
        this.cache = new BlockCache(sizes.cacheBytes());
        byte[] saved = tableFile.get(Mark.key());
        Mark mark = saved == null ? Mark.START : Mark.read(disk.describe("table"), saved);
        this.checkpointIndex = mark.index();
        this.nextId = mark.nextId();
        // An interrupted checkpoint or import leaves files that the mark knows nothing of.
        this.nextSegmentId = Math.max(mark.nextSegmentId(), Segment.firstFreeId(disk));
    }

    /** The journal index up to which all is saved. */
    public long checkpointIndex() {
        return checkpointIndex;
    }

    public Table table() {
        return table;
    }

    /** Reads the saved logs, by id, and finds their entries. Call it once, before any change. */
    public Map<Long, Log> loadLogs() {
        Map<Long, Log> logs = new LinkedHashMap<>();
        load(Log.KIND, saved -> logs.put(saved.id(), new Log(this, saved)));
        try (SegmentReader reader = new SegmentReader()) {
            forEachRow(Keys.of(SEGMENT_TAG), Keys.of(SEGMENT_TAG + 1), row -> {
                Segment segment = Segment.onDisk(disk, Keys.number(row.key(), 0));
                for (Run run : SegmentRow.read(new Decoder(row.value())).runs(segment, reader)) {
                    Log log = logs.get(run.logId());
                    if (log != null) {
                        log.restore(run);
                    }
                }
                segments.add(segment);
            });
        }
        if (!logs.values().stream().allMatch(Log::isWhole)) {
            throw new DamageException("a log in " + disk.describe("table") + " wants entries that no segment in "
                    + disk.describe(Segment.FOLDER) + " has");
        }
        segments.retire(List.of());
        return logs;
    }

    /** Visits the saved objects of a kind, in the order of their creation. */
    public void load(int kind, Consumer<Saved> visitor) {
        forEachRow(
                Keys.of(OBJECT_TAG, kind),
                Keys.of(OBJECT_TAG, kind + 1L),
                row -> visitor.accept(new Saved(Keys.number(row.key(), 1), new Decoder(row.value()))));
    }

    /** Deletes segments that the table does not name. Call it once the journal has shown that the table is current. */
    public void deleteStrayFiles() {
        segments.deleteStrays();
    }

    /** The memory that the next checkpoint would free. */
    public long unsavedBytes() {
        return unsavedMessages.bytes() + table.changedBytes() + (long) OBJECT_BYTES * changed.size();
    }

    /** The memory that the running checkpoint will free. */
    public long savingBytes() {
        return savingBytes;
    }

    /** Whether a checkpoint would free disk space even though nothing has changed. */
    public boolean isMergeWaiting() {
        return segments.isMergeWaiting();
    }

    /** Whether the disk let the last checkpoint do its part of compaction. */
    public boolean hadRoomToCompact() {
        return hadRoomToCompact;
    }

    /**
     * Starts to save the state as it is now.
     *
     * @param mergeRoomBytes how much of the disk it may take to merge segments
     */
    public Checkpoint beginCheckpoint(long index, long mergeRoomBytes) {
        Invariant.check(running == null, "two checkpoints overlap");
        long mergeBytes = SEGMENTS_PER_MERGE * sizes.segmentBytes();
        long roomBytes = segments.chooseMerges(mergeBytes, mergeRoomBytes);

        siftings.keySet().forEach(Log::revisit);
        savingBytes = unsavedBytes();
        // Unlike a merge, these free nothing at once, so they leave the last of the disk alone.
        hadRoomToCompact = roomBytes / 2 >= sizes.segmentBytes();
        long rewriteBytes = Math.min(roomBytes / 2, Math.max(mergeBytes, REWRITES_PER_NEW_BYTE * savingBytes));
        Rewrites rewrites = new Rewrites(
                hadRoomToCompact ? rewriteBytes : 0,
                sizes.segmentBytes(),
                segments.liveRuns() > sizes.cacheBytes() / CACHE_BYTES_PER_RUN);
        running = new Checkpoint(this, new Mark(index, nextId, nextSegmentId), changed, table.freeze(), rewrites);
        changed = new ArrayList<>();
        unsavedMessages = new UnsavedMessages();
        nextCheckpoint++;
        return running;
    }

    /** Holds the last checkpoint for a peer. Call it on the engine's thread, while no checkpoint runs. */
    public Export export() {
        Invariant.check(running == null, "an export began during a checkpoint");
        return new Export(disk, sizes, checkpointIndex, tableFile.view(), segments.pinBelow(nextSegmentId));
    }

    public boolean hasFilesToDelete() {
        return segments.hasRetired();
    }

    /** Hands over the paths of the segments that can go now. Any thread may delete them. */
    public List<String> takeFilesToDelete() {
        List<Segment> deletable = segments.removeDeletable(nextCheckpoint - (running == null ? 1 : 2));
        if (!deletable.isEmpty()) {
            cache.close();
        }
        return deletable.stream().map(Segment::path).toList();
    }

    @Override
    public void close() {
        cache.close();
        tableFile.close();
    }

    long newId() {
        return nextId++;
    }

    long nextCheckpoint() {
        return nextCheckpoint;
    }

    void enlist(Persistent object) {
        if (running != null) {
            running.captureIfOwed(object);
        }
        object.owedTo = nextCheckpoint;
        changed.add(object);
    }

    void startSifting(Sifting sifting) {
        siftings.put(sifting.log(), sifting);
    }

    @Nullable
    Sifting siftingOf(Log log) {
        Sifting sifting = siftings.isEmpty() ? null : siftings.get(log);
        return sifting == null || sifting.isOver() ? null : sifting;
    }

    UnsavedMessages unsavedMessages() {
        return unsavedMessages;
    }

    void checkpointEnded(Mark mark) {
        checkpointIndex = mark.index();
        savingBytes = 0;
        siftings.values().removeIf(Sifting::isOver);
        running = null;
    }

    Segment newSegment() {
        return Segment.toWrite(disk, nextSegmentId++, nextCheckpoint - 1);
    }

    TableFile.Change changeFor(Mark mark) {
        return mark.withNextSegmentId(nextSegmentId).toChange();
    }

    Disk disk() {
        return disk;
    }

    public Sizes sizes() {
        return sizes;
    }

    Segments segments() {
        return segments;
    }

    BlockCache cache() {
        return cache;
    }

    static byte[] keyOf(Persistent object) {
        return Keys.of(OBJECT_TAG, object.kind(), object.id());
    }

    private void forEachRow(byte[] from, byte[] to, Consumer<Row> visitor) {
        List<Row> page = tableFile.scan(from, to, 1024);
        while (!page.isEmpty()) {
            page.forEach(visitor);
            page = tableFile.scan(Keys.after(page.get(page.size() - 1).key()), to, 1024);
        }
    }
}
