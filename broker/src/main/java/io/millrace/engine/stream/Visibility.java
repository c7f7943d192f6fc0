package io.millrace.engine.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Stored;
import io.millrace.engine.view.PartitionView;
import io.millrace.message.Marker;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Row;
import io.millrace.store.table.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Which of a partition's records belong to transactions that are open, or were aborted. */
final class Visibility {
    private static final int ROWS_PER_SCAN = 64;

    private final Context context;
    private final long partitionId;

    /** The first offset of each open transaction by its producer, the oldest first. */
    private final Map<Long, Long> open = new LinkedHashMap<>(2);

    /** The rows of aborted transactions lie within this range of their markers' offsets. */
    private long abortedFrom;

    private long abortedEnd;

    Visibility(Context context, long partitionId) {
        this.context = context;
        this.partitionId = partitionId;
    }

    long stableEnd(long end) {
        return open.isEmpty() ? end : open.values().iterator().next();
    }

    /** The first offset of this producer's open transaction, or -1. */
    long openSince(long producerId) {
        return open.getOrDefault(producerId, -1L);
    }

    void onAppend(long producerId, long offset) {
        open.putIfAbsent(producerId, offset);
    }

    void onMarker(Marker marker, long offset) {
        Long first = open.remove(marker.producerId());
        if (first != null && !marker.committed()) {
            Encoder row =
                    new Encoder(32).number(marker.producerId()).number(first).number(stableEnd(offset + 1));
            table().insert(key(offset), row.toArray());
            abortedFrom = abortedFrom == abortedEnd ? offset : abortedFrom;
            abortedEnd = offset + 1;
        }
    }

    /** Each row has the stable end after its marker, and no later row's transaction began before that. */
    List<PartitionView.Aborted> abortedIn(long from, long to) {
        List<PartitionView.Aborted> found = new ArrayList<>(0);
        for (long next = Math.max(from, abortedFrom); next < abortedEnd; ) {
            for (Row row : table().scan(key(next), key(abortedEnd), ROWS_PER_SCAN)) {
                Decoder in = new Decoder(row.value());
                PartitionView.Aborted aborted =
                        new PartitionView.Aborted(in.number(), in.number(), Keys.number(row.key(), 1));
                if (aborted.firstOffset() < to) {
                    found.add(aborted);
                }
                if (in.number() >= to) {
                    return found;
                }
                next = aborted.markerOffset() + 1;
            }
        }
        return found;
    }

    /** Forgets the transactions that ended before an offset, as far as the batch has time for, and returns whether that was all. */
    boolean forgetBelow(long offset) {
        while (abortedFrom < Math.min(offset, abortedEnd)) {
            if (!context.mayWork()) {
                return false;
            }
            List<Row> page = table().scan(key(abortedFrom), key(offset), ROWS_PER_SCAN);
            context.spendWork(10L + page.size());
            page.forEach(row -> table().delete(row.key()));
            abortedFrom = page.size() < ROWS_PER_SCAN
                    ? Math.min(offset, abortedEnd)
                    : Keys.number(page.get(page.size() - 1).key(), 1) + 1;
        }
        return true;
    }

    void delete() {
        if (abortedFrom < abortedEnd) {
            table().deleteAll(Stored.ABORTED_ROW, partitionId);
        }
    }

    void write(Encoder out) {
        out.number(abortedFrom).number(abortedEnd);
        out.list(open.entrySet(), (each, to) -> to.number(each.getKey()).number(each.getValue()));
    }

    void read(Decoder in) {
        abortedFrom = in.number();
        abortedEnd = in.number();
        for (int left = in.count(); left > 0; left--) {
            open.put(in.number(), in.number());
        }
    }

    private Table table() {
        return context.store().table();
    }

    private byte[] key(long markerOffset) {
        return Keys.of(Stored.ABORTED_ROW, partitionId, markerOffset);
    }
}
