package io.millrace.store;

import java.util.List;

/** Entries of one log that a checkpoint writes as one run. Another thread reads them, so they never change. */
sealed interface Extent {
    Log log();

    /** Visits the entries in the order of their offsets. */
    void forEach(SegmentReader reader, Visitor visitor);

    interface Visitor {
        void visit(long offset, Entry entry);
    }

    /** Entries that have so far been only in memory. */
    record Fresh(Log log, Tail tail) implements Extent {
        @Override
        public void forEach(SegmentReader reader, Visitor visitor) {
            tail.forEach(visitor);
        }
    }

    /** What is still wanted of runs whose segments are to go. */
    record Merged(Log log, List<Run> runs, OffsetSet wanted) implements Extent {
        @Override
        public void forEach(SegmentReader reader, Visitor visitor) {
            for (Run run : runs) {
                RunCursor cursor = new RunCursor(run, reader);
                long offset = wanted.ceiling(run.first());
                while (offset != OffsetSet.NONE && offset <= run.last()) {
                    Block block = cursor.blockAt(offset);
                    visitor.visit(block.startOf(offset), block.entry(offset));
                    offset = wanted.ceiling(block.endOf(offset));
                }
            }
        }
    }
}
