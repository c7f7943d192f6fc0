package io.millrace.store;

import io.millrace.codec.Encoder;
import io.millrace.message.Body;
import io.millrace.store.table.Table;
import io.millrace.store.table.TableFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Saves the store as it was at one journal index, in three phases. The engine's thread calls {@link #capture} until it
 * is done, another thread calls {@link #write}, and the engine's thread then calls {@link #install} until it is done.
 * Commands go on between all these calls.
 */
public final class Checkpoint {
    private record Written(Extent extent, Run run) {}

    private final Store store;
    private final Mark mark;
    private final List<Persistent> owed;
    private final Table.Frozen frozenTable;
    private final Encoder encoder = new Encoder();
    private final List<TableFile.Change> changes = new ArrayList<>();
    private final List<Extent> fresh = new ArrayList<>();
    private final Rewrites rewrites;
    private final List<Segment> created = new ArrayList<>();
    private final List<Written> written = new ArrayList<>();
    private List<Segment> unneeded = List.of();
    private int captured;
    private int installed;

    Checkpoint(Store store, Mark mark, List<Persistent> owed, Table.Frozen frozenTable, Rewrites rewrites) {
        this.store = store;
        this.mark = mark;
        this.owed = owed;
        this.frozenTable = frozenTable;
        this.rewrites = rewrites;
    }

    public long index() {
        return mark.index();
    }

    /** Encodes up to this many objects, and returns whether all are done. */
    public boolean capture(int limit) {
        for (int left = limit; left > 0 && captured < owed.size(); left--) {
            captureIfOwed(owed.get(captured++));
        }
        if (captured < owed.size()) {
            return false;
        }
        owed.clear();
        unneeded = store.segments().removeUnneeded();
        return true;
    }

    /** Makes the checkpoint durable: the segments first, then the table that names them. */
    public void write() {
        try (SegmentReader reader = new SegmentReader()) {
            Set<Log> apart = logsWorthTheirOwnFile(reader);
            fresh.stream()
                    .filter(extent -> apart.contains(extent.log()))
                    .forEach(extent -> writeSegment(List.of(extent), reader));
            writeSegment(
                    fresh.stream()
                            .filter(extent -> !apart.contains(extent.log()))
                            .toList(),
                    reader);
            // Entries that have already lasted are likely to outlast the new ones, so the two do not share a file.
            rewrites.bySegment().forEach(extents -> writeSegment(extents, reader));
        }
        if (!created.isEmpty()) {
            store.disk().syncFolder(Segment.FOLDER);
        }
        created.forEach(segment -> changes.add(SegmentRow.whole(segment).toChange(segment)));
        unneeded.forEach(segment -> changes.add(new TableFile.Change(SegmentRow.key(segment.id()), null)));
        changes.add(store.changeFor(mark));
        frozenTable.commit(changes);
    }

    /** Points up to this many logs at their new runs, and returns whether the checkpoint is over. */
    public boolean install(int limit) {
        for (int left = limit; left > 0 && installed < written.size(); left--) {
            Written next = written.get(installed++);
            next.extent().log().install(next.extent(), next.run());
        }
        if (installed < written.size()) {
            return false;
        }
        frozenTable.discard();
        created.forEach(store.segments()::add);
        store.segments().retire(unneeded);
        store.checkpointEnded(mark);
        return true;
    }

    void captureIfOwed(Persistent object) {
        if (object.owedTo == store.nextCheckpoint() - 1) {
            object.capture(this);
        }
    }

    void save(Persistent object) {
        encoder.clear();
        object.write(encoder);
        changes.add(new TableFile.Change(Store.keyOf(object), encoder.toArray()));
    }

    void forget(Persistent object) {
        changes.add(new TableFile.Change(Store.keyOf(object), null));
    }

    void add(Extent.Fresh extent) {
        fresh.add(extent);
    }

    Rewrites rewrites() {
        return rewrites;
    }

    /** A file for one log dies as a whole. But logs that share a large body share a file, to store it once. */
    private Set<Log> logsWorthTheirOwnFile(SegmentReader reader) {
        Set<Log> logs = new HashSet<>();
        Set<Log> sharing = new HashSet<>();
        Map<Body, Log> firstHolders = new HashMap<>();
        for (Extent extent : fresh) {
            long[] bytes = {0};
            extent.forEach(reader, (offset, entry) -> {
                Body body = entry.message().body();
                bytes[0] += body.size();
                if (body.size() > SegmentWriter.MAX_INLINE_BODY_BYTES) {
                    Log firstHolder = firstHolders.putIfAbsent(body, extent.log());
                    if (firstHolder != null) {
                        sharing.add(firstHolder);
                        sharing.add(extent.log());
                    }
                }
            });
            if (bytes[0] >= store.sizes().segmentBytes() / 2) {
                logs.add(extent.log());
            }
        }
        logs.removeAll(sharing);
        return logs;
    }

    private void writeSegment(List<Extent> extents, SegmentReader reader) {
        if (extents.stream().allMatch(rewrites::isPutOff)) {
            return;
        }
        Segment segment = store.newSegment();
        try (SegmentWriter writer = new SegmentWriter(segment, reader)) {
            for (Extent extent : extents.stream()
                    .sorted(Comparator.comparingLong(each -> each.log().id()))
                    .toList()) {
                if (!rewrites.isPutOff(extent)) {
                    written.add(new Written(extent, writer.write(extent)));
                }
            }
            writer.finish();
        }
        created.add(segment);
    }
}
