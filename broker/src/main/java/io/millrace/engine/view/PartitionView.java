package io.millrace.engine.view;

import io.millrace.message.Excerpt;
import io.millrace.store.activity.Spot;
import java.util.List;

public interface PartitionView {
    /** A transaction whose records, from an offset up to its marker, no application should see. */
    record Aborted(long producerId, long firstOffset, long markerOffset) {}

    /** A producer that has written here. Without an open transaction here, the start of that is -1. */
    record Writer(long producerId, int epoch, int lastSequence, long lastMillis, long transactionStart) {}

    StreamView stream();

    int index();

    /** A record's place, as the activity log names it. */
    Spot spot(long offset);

    /** The first offset that is kept. */
    long start();

    /** The offset of the next record. */
    long end();

    /** The first offset of the oldest open transaction, or else the end. */
    long stableEnd();

    /** The size of what is kept, as it was appended. */
    long bytes();

    /** The same until it is compacted, and from then on about what this replica has in segments. */
    long storedBytes();

    /** The highest that any record ever had, or -1. */
    long maxTimestamp();

    /** An offset from which to search, at or after {@code from}: no record between the two has this timestamp or a later. */
    long skipBefore(long timestamp, long from);

    /** About this many bytes from one offset on, and at least one message, of those that start before the other. */
    Excerpt excerpt(long from, long to, long maxBytes);

    /** At least those with a record in this range. */
    List<Aborted> abortedIn(long from, long to);

    /** The producers that it remembers. */
    List<Writer> writers(int limit);

    void watch(Watch watch);
}
