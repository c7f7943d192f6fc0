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
            for (long offset = tail.first(); offset < tail.end(); offset++) {
                Entry entry = tail.get(offset);
                if (entry != null) {
                    visitor.visit(offset, entry);
                }
            }
        }
    }

    /** What is still wanted of runs whose segments are to go. */
    record Merged(Log log, List<Run> runs, OffsetSet wanted) implements Extent {
        @Override
        public void forEach(SegmentReader reader, Visitor visitor) {
            for (Run run : runs) {
                BlockIndex index = reader.index(run);
                Block block = null;
                long offset = wanted.ceiling(run.first());
                for (; offset != OffsetSet.NONE && offset <= run.last(); offset = wanted.ceiling(offset + 1)) {
                    if (block == null || !block.spans(offset)) {
                        block = reader.block(run.segment(), index.find(offset));
                    }
                    visitor.visit(offset, block.entry(offset));
                }
            }
        }
    }
}
