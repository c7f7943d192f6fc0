package io.millrace.engine.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Context;
import java.util.Comparator;
import java.util.TreeSet;

/**
 * Keeps the streams that allow deletion within a common size, by dropping whichever section was last written longest ago.
 * It counts bytes as they were appended, which is the same on every replica.
 */
final class DiskBudget {
    private static final long MIN_SECTION_BYTES = 1 << 10;

    private final Context context;
    private final TreeSet<Share> byAge = new TreeSet<>(Comparator.<Share>comparingLong(share -> share.rankMillis)
            .thenComparingLong(share -> share.partition.id()));
    private long bytes;

    DiskBudget(Context context) {
        this.context = context;
    }

    /** One partition's part. It is saved with the partition, which must be touched before it changes. */
    final class Share {
        private final Partition partition;
        private final Sections sections;
        private long counted;

        /** Its oldest section was last written at this time or later. It is brought up to date only when it matters. */
        private long rankMillis;

        Share(Partition partition, Sections sections) {
            this.partition = partition;
            this.sections = sections;
        }

        /** Call it whenever the partition's size or policy has changed. */
        void update() {
            long size = !partition.isDeleted() && partition.stream().options().deletes() ? sections.bytes() : 0;
            if (counted == 0 && size > 0) {
                byAge.add(this);
            } else if (counted > 0 && size == 0) {
                byAge.remove(this);
            }
            bytes += size - counted;
            counted = size;
        }

        void write(Encoder out) {
            out.number(rankMillis);
        }

        void read(Decoder in) {
            rankMillis = in.number();
        }
    }

    boolean isExceeded() {
        return bytes > limit();
    }

    /** Open sections take an eighth of the budget at most, so that old records go before any that have just come. */
    long maxSectionBytes() {
        return Math.max(MIN_SECTION_BYTES, limit() / 8 / Math.max(1, byAge.size()));
    }

    /** Drops sections as far as the batch has time for, and returns whether that was enough. */
    boolean enforce() {
        while (isExceeded() && context.mayWork()) {
            context.spendWork(Sections.WORK);
            Share first = byAge.first();
            Section oldest = first.sections.oldest();
            if (oldest.appendedMillis() > first.rankMillis) {
                first.partition.beforeChange();
                byAge.remove(first);
                first.rankMillis = oldest.appendedMillis();
                byAge.add(first);
            } else {
                first.partition.drop(oldest);
                first.partition.runSoon();
            }
        }
        return !isExceeded();
    }

    private long limit() {
        long limit = context.progress().streamRules().diskBudgetBytes();
        return limit == 0 ? Long.MAX_VALUE : limit;
    }
}
