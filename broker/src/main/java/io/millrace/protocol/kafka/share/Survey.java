package io.millrace.protocol.kafka.share;

import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.share.Acquire;
import io.millrace.engine.command.share.Range;
import io.millrace.engine.view.PartitionView;
import io.millrace.message.Excerpt;
import io.millrace.message.Format;
import io.millrace.message.Placed;
import io.millrace.message.kafka.RecordCursor;
import io.millrace.protocol.kafka.records.BatchWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** The batches that hold one partition's free records. They are read once: to make a menu, and then to send what was granted. */
final class Survey implements AutoCloseable {
    /** Free records that lie further from the first than this, plus those that are wanted, are left to the next fetch. */
    private static final int MAX_DETOUR = 4_096;

    private final Place place;
    private final PartitionId partition;
    private final List<Range> free;
    private final List<Range> wanted = new ArrayList<>();
    private final Excerpt excerpt;
    private final long maxBytes;
    private final List<PartitionView.Aborted> aborted;
    private final List<Placed> batches = new ArrayList<>();
    private long count;

    /** Only within a query, and for a partition of which something is free. */
    Survey(Place place, PartitionView view, List<Range> free, long maxCount, long maxBytes, boolean committedOnly) {
        long from = free.get(0).from();
        for (Range range : free) {
            if (count == maxCount || range.from() - from > count + MAX_DETOUR) {
                break;
            }
            long taken = Math.min(range.size(), maxCount - count);
            wanted.add(new Range(range.from(), range.from() + taken));
            count += taken;
        }
        this.place = place;
        this.free = free;
        this.partition = new PartitionId(view.stream().id(), view.index());
        this.maxBytes = maxBytes;
        this.excerpt = view.excerpt(from, wanted.get(wanted.size() - 1).to(), maxBytes);
        this.aborted = committedOnly ? view.abortedIn(from, excerpt.end()) : List.of();
    }

    Place place() {
        return place;
    }

    PartitionId partition() {
        return partition;
    }

    /** How many free offsets it looks at. */
    long count() {
        return count;
    }

    /** An estimate. */
    long bytes() {
        return excerpt.bytes();
    }

    boolean isInMemory() {
        return excerpt.isInMemory();
    }

    boolean isOld() {
        return excerpt.isOld();
    }

    Acquire.Menu read() {
        List<Acquire.Item> items = new ArrayList<>();
        long bytes = 0;
        int next = 0;
        while (bytes < maxBytes) {
            Placed batch = excerpt.next();
            if (batch == null) {
                break;
            }
            while (next < wanted.size() && wanted.get(next).to() <= batch.offset()) {
                next++;
            }
            if (batch.isGap()) {
                items.addAll(freePartsOf(batch));
            } else if (next < wanted.size() && wanted.get(next).overlaps(batch.offset(), batch.end())) {
                boolean counts = holdsRecords(batch);
                items.add(new Acquire.Item(
                        new Range(batch.offset(), batch.end()), counts ? sizeOf(batch) : Acquire.Item.NOTHING));
                bytes += sizeOf(batch);
                batches.add(batch);
            }
        }
        return new Acquire.Menu(partition, items);
    }

    /** The whole batches that hold these offsets, which are in order. */
    MemoryRecords gather(List<Range> granted, ByteBuf out) {
        BatchWriter writer = new BatchWriter(out, excerpt);
        List<Placed> chosen = new ArrayList<>();
        int next = 0;
        for (Placed batch : batches) {
            while (next < granted.size() && granted.get(next).to() <= batch.offset()) {
                next++;
            }
            if (next < granted.size() && granted.get(next).overlaps(batch.offset(), batch.end())) {
                chosen.add(batch);
            }
        }
        out.ensureWritable(chosen.stream().mapToInt(Survey::sizeOf).sum() + Excerpt.SLACK_BYTES);
        chosen.forEach(writer::add);
        return writer.records();
    }

    @Override
    public void close() {
        excerpt.close();
    }

    /** A member may still hold, and acknowledge, a record that it got before compaction removed it. */
    private List<Acquire.Item> freePartsOf(Placed gap) {
        return free.stream()
                .filter(range -> range.overlaps(gap.offset(), gap.end()))
                .map(range -> new Range(Math.max(range.from(), gap.offset()), Math.min(range.to(), gap.end())))
                .map(part -> new Acquire.Item(part, Acquire.Item.NOTHING))
                .toList();
    }

    private boolean holdsRecords(Placed batch) {
        Format format = batch.message().envelope().format();
        return format != Format.MARKER && !(format == Format.KAFKA_BATCH && isAborted(batch));
    }

    private boolean isAborted(Placed batch) {
        List<PartitionView.Aborted> around = aborted.stream()
                .filter(each -> each.firstOffset() < batch.end() && batch.offset() < each.markerOffset())
                .toList();
        if (around.isEmpty()) {
            return false;
        }
        ByteBuf bytes = Unpooled.buffer();
        new BatchWriter(bytes, excerpt).add(batch);
        DefaultRecordBatch header = RecordCursor.header(bytes.nioBuffer());
        return header.isTransactional() && around.stream().anyMatch(each -> each.producerId() == header.producerId());
    }

    /** Exact for a stored batch, and near enough for a message that becomes one. */
    private static int sizeOf(Placed batch) {
        int body = batch.message().body().size();
        return batch.message().envelope().format() == Format.KAFKA_BATCH
                ? body
                : body + batch.message().envelope().properties().length + DefaultRecordBatch.RECORD_BATCH_OVERHEAD;
    }
}
