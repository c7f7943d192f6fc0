package io.millrace.store;

import io.millrace.message.Placed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the entries of neighbouring runs that are still wanted, in order. */
final class WantedEntries {
    private final List<Run> runs;
    private final OffsetSet wanted;
    private final SegmentReader reader;
    private @Nullable RunCursor cursor;
    private int position;
    private long next;

    WantedEntries(List<Run> runs, OffsetSet wanted, long from, SegmentReader reader) {
        this.runs = runs;
        this.wanted = wanted;
        this.reader = reader;
        this.next = from;
    }

    @Nullable
    Placed next() {
        for (; position < runs.size(); position++) {
            Run run = runs.get(position);
            long offset = wanted.ceiling(Math.max(next, run.first()));
            if (offset != OffsetSet.NONE && offset <= run.last()) {
                cursor = cursor == null ? new RunCursor(run, reader) : cursor;
                Placed placed = cursor.blockAt(offset).placed(offset);
                next = placed.end();
                return placed.isGap() ? new Placed(offset, next - offset, 0, Placed.GAP) : placed;
            }
            cursor = null;
        }
        return null;
    }
}
