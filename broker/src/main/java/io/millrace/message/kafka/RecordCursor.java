package io.millrace.message.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.MalformedException;
import io.millrace.message.ExpectedOffset;
import io.millrace.message.Labels;
import java.nio.ByteBuffer;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.record.internal.DefaultRecord;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.ByteUtils;

/**
 * Walks over a batch's records and checks their structure. Unlike the library's iterators it makes no object for a record or
 * a header, so a batch costs no more memory than its inflated size.
 */
public final class RecordCursor {
    /** For a batch that was checked when it arrived. */
    public static final int TRUSTED = Integer.MAX_VALUE - 16;

    private static final int MAX_HEADERS = 10_000;
    private static final ByteBuffer EXPECTED_OFFSET = ByteBuffer.wrap(ExpectedOffset.HEADER.getBytes(UTF_8));
    private static final ByteBuffer ID = ByteBuffer.wrap(RecordMapping.ID.getBytes(UTF_8));
    private static final ByteBuffer CORRELATION_ID = ByteBuffer.wrap(RecordMapping.CORRELATION_ID.getBytes(UTF_8));
    private static final int ABSENT = -1;

    private final long baseTimestamp;
    private final ByteBuffer in;
    private final int inflatedBytes;
    private int recordStart;
    private long timestamp;
    private int offsetDelta;
    private boolean hasKey;
    private int keyStart;
    private boolean hasValue;
    private int expectedOffsetStart;
    private int idStart;
    private int correlationIdStart;

    /** Any method may throw one of Kafka's exceptions, or one of {@link ByteBuffer}'s if a length is wrong. */
    public RecordCursor(ByteBuffer batch, int maxInflatedBytes) {
        DefaultRecordBatch header = header(batch);
        int skip = DefaultRecordBatch.RECORD_BATCH_OVERHEAD;
        ByteBuffer records = batch.slice(batch.position() + skip, batch.remaining() - skip);
        this.baseTimestamp = header.baseTimestamp();
        this.in = header.isCompressed()
                ? ByteBuffer.wrap(Inflation.inflate(header.compressionType(), records, maxInflatedBytes))
                : records;
        this.inflatedBytes = header.isCompressed() ? in.remaining() : 0;
    }

    /** A view of the whole batch of format 2 that starts at the buffer's position. */
    public static DefaultRecordBatch header(ByteBuffer batch) {
        return (DefaultRecordBatch)
                MemoryRecords.readableRecords(batch.slice()).batchIterator().next();
    }

    /** 0 for a batch that is not compressed. */
    public int inflatedBytes() {
        return inflatedBytes;
    }

    /** Moves to the next record, if there is one. */
    public boolean next() {
        if (!in.hasRemaining()) {
            return false;
        }
        recordStart = in.position();
        long end = (long) ByteUtils.readVarint(in) + in.position();
        in.get();
        timestamp = baseTimestamp + ByteUtils.readVarlong(in);
        offsetDelta = ByteUtils.readVarint(in);
        keyStart = in.position();
        hasKey = skipField();
        hasValue = skipField();
        int headers = ByteUtils.readVarint(in);
        if (headers < 0 || headers > MAX_HEADERS) {
            throw new InvalidRecordException("a record has " + headers + " headers, and the limit is " + MAX_HEADERS);
        }
        expectedOffsetStart = ABSENT;
        idStart = ABSENT;
        correlationIdStart = ABSENT;
        for (int left = headers; left > 0; left--) {
            int nameStart = in.position();
            if (!skipField()) {
                throw new InvalidRecordException("a header has no name");
            }
            if (isNamed(nameStart, EXPECTED_OFFSET)) {
                expectedOffsetStart = in.position();
            } else if (isNamed(nameStart, ID)) {
                idStart = in.position();
            } else if (isNamed(nameStart, CORRELATION_ID)) {
                correlationIdStart = in.position();
            }
            skipField();
        }
        if (in.position() != end) {
            throw new InvalidRecordException("a record's fields do not add up to its length");
        }
        return true;
    }

    /** As its producer gave it. */
    public long timestamp() {
        return timestamp;
    }

    public int offsetDelta() {
        return offsetDelta;
    }

    public boolean hasKey() {
        return hasKey;
    }

    /** Throws a {@link MalformedException} if the record has that header, and it is no offset. */
    public long expectedOffset() {
        return expectedOffsetStart == ABSENT
                ? ExpectedOffset.ANY
                : ExpectedOffset.parse(
                        UTF_8.decode(fieldAt(expectedOffsetStart)).toString());
    }

    /** The whole record. Its offset is its delta. */
    public DefaultRecord decode() {
        return DefaultRecord.readFrom(
                in.slice(recordStart, in.position() - recordStart), 0, baseTimestamp, RecordBatch.NO_SEQUENCE, null);
    }

    /** The record's key and ids. */
    public void addLabelsTo(Labels.Builder labels) {
        addLabel(labels, Labels.Kind.ID, idStart);
        addLabel(labels, Labels.Kind.CORRELATION, correlationIdStart);
        addLabel(labels, Labels.Kind.KEY, hasKey ? keyStart : ABSENT);
    }

    boolean hasValue() {
        return hasValue;
    }

    /** Only for a record that has a key. */
    ByteBuffer keyBytes() {
        return fieldAt(keyStart);
    }

    ByteBuffer recordBytes() {
        return in.slice(recordStart, in.position() - recordStart);
    }

    void rewind() {
        in.rewind();
    }

    /** One that has been passed. It is empty if it was null. */
    private ByteBuffer fieldAt(int start) {
        ByteBuffer field = in.slice(start, in.position() - start);
        int length = ByteUtils.readVarint(field);
        return field.slice(field.position(), Math.max(0, length));
    }

    /** Returns whether it was not null. */
    private boolean skipField() {
        int length = ByteUtils.readVarint(in);
        if (length > 0) {
            in.position(in.position() + length);
        }
        return length >= 0;
    }

    private void addLabel(Labels.Builder labels, Labels.Kind kind, int start) {
        if (start != ABSENT) {
            ByteBuffer value = fieldAt(start);
            labels.add(offsetDelta, kind, value.array(), value.arrayOffset(), value.remaining());
        }
    }

    /** Whether the field just passed is this name, whose length takes one byte. */
    private boolean isNamed(int start, ByteBuffer name) {
        return in.position() - start == 1 + name.remaining() && fieldAt(start).equals(name);
    }
}
