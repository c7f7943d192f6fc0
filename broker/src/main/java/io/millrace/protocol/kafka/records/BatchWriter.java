package io.millrace.protocol.kafka.records;

import io.millrace.message.Batches;
import io.millrace.message.Body;
import io.millrace.message.Excerpt;
import io.millrace.message.Marker;
import io.millrace.message.Message;
import io.millrace.message.Placed;
import io.millrace.message.kafka.RecordCursor;
import io.millrace.message.kafka.RecordMapping;
import io.millrace.protocol.kafka.api.Brokers;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Lays the messages of an excerpt end to end as record batches, each stamped with its offset. */
public final class BatchWriter {
    private final ByteBuf out;
    private final Excerpt source;
    private long end;

    /** @param out of one piece; it grows as needed */
    public BatchWriter(ByteBuf out, Excerpt source) {
        this.out = out;
        this.source = source;
    }

    /** Adds whole batches up to this size, and the first whatever its size if it must. */
    public void addUpTo(long maxBytes, boolean atLeastOne) {
        Placed gap = null;
        for (Placed next = source.next(); next != null; next = source.next()) {
            boolean isOwed = atLeastOne && !out.isReadable();
            if (next.isGap()) {
                gap = next;
            } else if (isOwed
                    || out.readableBytes() + (long) next.message().body().size() <= maxBytes) {
                add(next);
            } else {
                break;
            }
        }
        // Clients skip missing offsets by themselves, unless there is nothing after them.
        if (gap != null && !out.isReadable() && (atLeastOne || maxBytes >= DefaultRecordBatch.RECORD_BATCH_OVERHEAD)) {
            add(gap);
        }
    }

    public void add(Placed placed) {
        end = placed.end();
        Message message = placed.message();
        switch (message.envelope().format()) {
            case KAFKA_BATCH -> addBatch(placed);
            case GAP -> addGap(placed);
            case MARKER -> addMarker(placed, Marker.of(message));
            default -> addAsRecord(placed);
        }
    }

    /** One past the last offset that it has added, or 0. */
    long end() {
        return end;
    }

    /** Valid until the buffer is written to or released. */
    public MemoryRecords records() {
        return MemoryRecords.readableRecords(out.nioBuffer());
    }

    private void addBatch(Placed placed) {
        Body body = placed.message().body();
        out.ensureWritable(body.size() + Excerpt.SLACK_BYTES);
        ByteBuffer target = out.nioBuffer(out.writerIndex(), body.size() + Excerpt.SLACK_BYTES);
        source.copy(body, target);
        out.writerIndex(out.writerIndex() + body.size());

        DefaultRecordBatch batch = RecordCursor.header(target.flip());
        batch.setLastOffset(placed.end() - 1);
        batch.setPartitionLeaderEpoch(Brokers.LEADER_EPOCH);
        if (Batches.hasAppendTime(placed.message())) {
            batch.setMaxTimestamp(TimestampType.LOG_APPEND_TIME, placed.timeMillis());
        }
    }

    /** A message of another protocol becomes a batch of one. */
    private void addAsRecord(Placed placed) {
        Body body = placed.message().body();
        ByteBuffer value = ByteBuffer.allocate(body.size() + Excerpt.SLACK_BYTES);
        source.copy(body, value);
        SimpleRecord record = RecordMapping.toRecord(
                placed.message().envelope().neutral(), Arrays.copyOf(value.array(), body.size()), placed.timeMillis());
        out.writeBytes(MemoryRecords.withRecords(placed.offset(), Compression.NONE, Brokers.LEADER_EPOCH, record)
                .buffer());
    }

    /** An empty batch at its last offset, since a gap may be longer than a batch can say. */
    private void addGap(Placed gap) {
        ByteBuffer header = ByteBuffer.allocate(DefaultRecordBatch.RECORD_BATCH_OVERHEAD);
        DefaultRecordBatch.writeEmptyHeader(
                header,
                RecordBatch.MAGIC_VALUE_V2,
                RecordBatch.NO_PRODUCER_ID,
                RecordBatch.NO_PRODUCER_EPOCH,
                RecordBatch.NO_SEQUENCE,
                gap.end() - 1,
                gap.end() - 1,
                Brokers.LEADER_EPOCH,
                TimestampType.CREATE_TIME,
                RecordBatch.NO_TIMESTAMP,
                false,
                false);
        out.writeBytes(header.array());
    }

    private void addMarker(Placed placed, Marker marker) {
        out.writeBytes(MemoryRecords.withEndTransactionMarker(
                        placed.offset(),
                        placed.timeMillis(),
                        Brokers.LEADER_EPOCH,
                        marker.producerId(),
                        (short) marker.epoch(),
                        new EndTransactionMarker(
                                marker.committed() ? ControlRecordType.COMMIT : ControlRecordType.ABORT, 0))
                .buffer());
    }
}
