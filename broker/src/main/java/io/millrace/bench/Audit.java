package io.millrace.bench;

import java.util.BitSet;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Matches one sender's confirms with deliveries. Either may come first, on any thread. */
final class Audit {
    private final Roaring64NavigableMap received = new Roaring64NavigableMap();
    private final Roaring64NavigableMap awaited = new Roaring64NavigableMap();
    private long confirmedCount;
    private long nackedCount;
    private long receivedCount;
    private long duplicatedCount;

    synchronized void onAnswers(long firstSequence, int count, BitSet nacked) {
        for (int i = 0; i < count; i++) {
            if (!nacked.get(i) && !received.contains(firstSequence + i)) {
                awaited.addLong(firstSequence + i);
            }
        }
        nackedCount += nacked.cardinality();
        confirmedCount += count - nacked.cardinality();
    }

    /** Returns whether this is the message's first delivery. */
    synchronized boolean onDelivery(long sequence) {
        if (received.contains(sequence)) {
            duplicatedCount++;
            return false;
        }
        received.addLong(sequence);
        awaited.removeLong(sequence);
        receivedCount++;
        return true;
    }

    synchronized Counts counts() {
        return new Counts(confirmedCount, receivedCount, nackedCount, awaited.getLongCardinality(), duplicatedCount);
    }
}
