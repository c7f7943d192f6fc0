package io.millrace.message.kafka;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.zip.CRC32C;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.Records;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;
import org.jspecify.annotations.Nullable;

/** The records of a stored batch, as compaction sees them. It takes a few times the batch's inflated size in memory. */
public final class KeyedRecords {
    private static final int HEADER_BYTES = DefaultRecordBatch.RECORD_BATCH_OVERHEAD;

    public interface Test {
        /** A tombstone has no value, and so deletes its key. */
        boolean passes(int offsetDelta, ByteBuffer key, boolean isTombstone);
    }

    private final byte[] batch;
    private final DefaultRecordBatch header;
    private long effortBytes;

    public KeyedRecords(byte[] batch) {
        this.batch = batch;
        this.header = RecordCursor.header(ByteBuffer.wrap(batch));
    }

    /** The producer whose transaction it is part of, or -1. */
    public long transactionalProducer() {
        return header.isTransactional() ? header.producerId() : -1;
    }

    /** The offset delta of the first record with a key that fails the test, or -1. */
    public int firstFailing(Test test) {
        for (RecordCursor records = open(); records.next(); ) {
            if (!passes(records, test)) {
                return records.offsetDelta();
            }
        }
        return -1;
    }

    /**
     * The batch without the records with a key that fail the test: the very same array if there is none, and null if nothing
     * is left. It keeps its range of offsets and its codec.
     */
    public byte @Nullable [] retain(Test test) {
        RecordCursor records = open();
        BitSet kept = new BitSet();
        int count = 0;
        for (; records.next(); count++) {
            kept.set(count, passes(records, test));
        }
        if (kept.isEmpty()) {
            return null;
        }
        records.rewind();
        return kept.cardinality() == count ? batch : rebuild(records, kept);
    }

    /** What its codec has cost so far, as the bytes that could be copied in that time, about. */
    public long effortBytes() {
        return effortBytes;
    }

    private RecordCursor open() {
        RecordCursor records = new RecordCursor(ByteBuffer.wrap(batch), RecordCursor.TRUSTED);
        effortBytes += records.inflatedBytes() / 4;
        return records;
    }

    private static boolean passes(RecordCursor records, Test test) {
        return !records.hasKey() || test.passes(records.offsetDelta(), records.keyBytes(), !records.hasValue());
    }

    /** Offsets and timestamps count from those in the header, which stay, so records are copied as they are. */
    private byte[] rebuild(RecordCursor records, BitSet kept) {
        ByteBufferOutputStream bytes = new ByteBufferOutputStream(batch.length);
        bytes.write(batch, 0, HEADER_BYTES);
        try (OutputStream out =
                Compression.of(header.compressionType()).build().wrapForOutput(bytes, RecordBatch.MAGIC_VALUE_V2)) {
            for (int index = 0; records.next(); index++) {
                if (kept.get(index)) {
                    ByteBuffer record = records.recordBytes();
                    out.write(record.array(), record.arrayOffset(), record.remaining());
                    effortBytes += header.isCompressed() ? record.remaining() : 0;
                }
            }
        } catch (IOException e) {
            throw new IllegalStateException("a batch could not be compressed", e);
        }
        byte[] rebuilt = Utils.toArray(bytes.buffer().flip());
        ByteBuffer fields = ByteBuffer.wrap(rebuilt)
                .putInt(Records.SIZE_OFFSET, rebuilt.length - Records.LOG_OVERHEAD)
                .putInt(DefaultRecordBatch.RECORDS_COUNT_OFFSET, kept.cardinality());
        int checkedFrom = DefaultRecordBatch.CRC_OFFSET + Integer.BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(rebuilt, checkedFrom, rebuilt.length - checkedFrom);
        fields.putInt(DefaultRecordBatch.CRC_OFFSET, (int) checksum.getValue());
        return rebuilt;
    }
}
