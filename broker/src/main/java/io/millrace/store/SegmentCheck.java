package io.millrace.store;

import io.millrace.store.disk.DamageException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads all that a store would ever read of one segment, before a table comes to depend on it. */
final class SegmentCheck {
    private final SegmentReader reader;
    private final Set<StoredBody> checkedBodies = new HashSet<>();

    private SegmentCheck(SegmentReader reader) {
        this.reader = reader;
    }

    /**
     * Narrows a segment's runs to the gaps that they can fill.
     *
     * @throws DamageException if anything that these need is damaged
     */
    static List<Run> usefulParts(List<Run> runs, Coverage coverage, SegmentReader reader) {
        SegmentCheck check = new SegmentCheck(reader);
        List<Run> useful = new ArrayList<>();
        for (Run run : runs) {
            for (Stretch gap : coverage.gapsIn(run.stretch())) {
                Run part = run.narrowedTo(gap);
                if (check.holdsAll(part, coverage.wanted(gap))) {
                    useful.add(part);
                }
            }
        }
        return useful;
    }

    /** A sound run lacks the entries that were released before it was written, which an older table still wants. */
    private boolean holdsAll(Run run, OffsetSet wanted) {
        RunCursor cursor = new RunCursor(run, reader);
        long offset = wanted.ceiling(run.first());
        while (offset != OffsetSet.NONE && offset <= run.last()) {
            Block block = cursor.blockAt(offset);
            if (!block.has(offset)) {
                return false;
            }
            StoredBody body = block.largeBody(offset);
            if (body != null && checkedBodies.add(body)) {
                for (int from = 0; from < body.size(); from += StoredBody.CHUNK_BYTES) {
                    reader.chunk(body, from);
                }
            }
            offset = wanted.ceiling(block.endOf(offset));
        }
        return true;
    }
}
