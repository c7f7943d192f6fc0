package io.millrace.store;

import io.millrace.message.Message;
import io.millrace.message.Placed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Entries of one log that a checkpoint writes as one run. Another thread reads them, so they never change. */
sealed interface Extent {
    Log log();

    /** Whether records may be missing from it, which makes it fit only with this replica's other runs. */
    boolean isCompacted();

    /** Visits the entries in the order of their offsets. */
    void forEach(SegmentReader reader, Visitor visitor);

    interface Visitor {
        void visit(long offset, Entry entry);
    }

    /** Entries that have so far been only in memory. */
    record Fresh(Log log, Tail tail) implements Extent {
        @Override
        public boolean isCompacted() {
            return false;
        }

        @Override
        public void forEach(SegmentReader reader, Visitor visitor) {
            tail.forEach(visitor);
        }
    }

    /** What is still wanted of neighbouring runs, of which all or none are compacted. */
    record Merged(Log log, List<Run> runs, OffsetSet wanted) implements Extent {
        @Override
        public boolean isCompacted() {
            return runs.get(0).isCompacted();
        }

        @Override
        public void forEach(SegmentReader reader, Visitor visitor) {
            WantedEntries entries = new WantedEntries(runs, wanted, 0, reader);
            for (Placed next = entries.next(); next != null; next = entries.next()) {
                visitor.visit(next.offset(), new Entry(next.timeMillis(), next.message(), next.span()));
            }
        }
    }

    /** What a sieve leaves of runs from an offset on: of one entry at least, and of more while the allowance lasts. */
    record Sifted(Sifting sifting, List<Run> runs, OffsetSet wanted, long from, Allowance allowance) implements Extent {
        @Override
        public Log log() {
            return sifting.log();
        }

        @Override
        public boolean isCompacted() {
            return true;
        }

        @Override
        public void forEach(SegmentReader reader, Visitor visitor) {
            WantedEntries entries = new WantedEntries(runs, wanted, from, reader);
            long gapFrom = from;
            long end = from;
            for (Placed next = entries.next(); next != null; next = entries.next()) {
                Message rest = next.isGap() ? null : sift(next, reader);
                if (rest != null) {
                    visitGap(gapFrom, next.offset(), visitor);
                    visitor.visit(next.offset(), new Entry(next.timeMillis(), rest, next.span()));
                    gapFrom = next.end();
                }
                end = next.end();
                if (end >= sifting.end() || allowance.isSpent()) {
                    break;
                }
            }
            visitGap(gapFrom, end, visitor);
        }

        private @Nullable Message sift(Placed placed, SegmentReader reader) {
            Sieve.Result result = sifting.sieve()
                    .sift(placed, () -> reader.bytes(placed.message().body()));
            allowance.spend(placed.message().weight() + result.effortBytes());
            return result.rest();
        }

        private static void visitGap(long from, long to, Visitor visitor) {
            if (from < to) {
                visitor.visit(from, new Entry(0, Placed.GAP, to - from));
            }
        }
    }
}
