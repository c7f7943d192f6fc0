package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.Findings;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Row;
import io.millrace.store.table.TableFile;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads every record of a checkpoint's segments, and checks that they hold all that its table wants. */
public final class StoreCheck {
    private static final Store.Sizes SIZES = new Store.Sizes(1 << 20, 8 << 20);

    private StoreCheck() {}

    /** Returns the checkpoint's journal index. The table stays open. */
    public static long run(Disk disk, TableFile table, Findings findings) {
        Store store = new Store(disk, table, SIZES);
        List<Row> rows = table.scan(Keys.of(Store.SEGMENT_TAG), Keys.of(Store.SEGMENT_TAG + 1), Integer.MAX_VALUE);
        boolean sound = true;
        for (Row row : rows) {
            sound &= findings.check(() -> checkSegment(disk, row, findings));
        }
        if (sound) {
            findings.check(store::loadLogs);
        }
        return store.checkpointIndex();
    }

    private static void checkSegment(Disk disk, Row row, Findings findings) {
        Segment segment = Segment.onDisk(disk, Keys.number(row.key(), 0));
        Set<StoredBody> bodies = new HashSet<>();
        try (SegmentReader reader = new SegmentReader()) {
            for (Run run : SegmentRow.read(new Decoder(row.value())).runs(segment, reader)) {
                for (Span span : reader.index(run).spans()) {
                    bodies.addAll(reader.block(segment, span).largeBodies());
                }
            }
            for (StoredBody body : bodies) {
                for (int from = 0; from < body.size(); from += StoredBody.CHUNK_BYTES) {
                    reader.chunk(body, from);
                }
            }
        }
        findings.onRead(segment.fileBytes());
    }
}
