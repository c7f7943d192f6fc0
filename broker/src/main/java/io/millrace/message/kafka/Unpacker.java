package io.millrace.message.kafka;

import io.millrace.codec.MalformedException;
import io.millrace.message.Address;
import io.millrace.message.Batches;
import io.millrace.message.Body;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Format;
import io.millrace.message.Message;
import io.millrace.message.Neutral;
import io.millrace.message.Placed;
import java.nio.ByteBuffer;
import org.apache.kafka.common.record.internal.DefaultRecord;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.utils.Utils;

/** Gives the records of one stored batch as messages of their own, in order. */
public final class Unpacker {
    private final Placed batch;
    private final RecordCursor cursor;
    private final long transactionalProducer;
    private final long lastOffsetDelta;
    private long next;

    public Unpacker(Placed batch, ByteBuffer body) {
        DefaultRecordBatch header = RecordCursor.header(body);
        this.batch = batch;
        this.cursor = new RecordCursor(body, RecordCursor.TRUSTED);
        this.transactionalProducer = header.isTransactional() ? header.producerId() : -1;
        this.lastOffsetDelta = header.lastOffset() - header.baseOffset();
        this.next = batch.offset();
    }

    public Placed batch() {
        return batch;
    }

    /** The producer in whose transaction it was written, or -1. */
    public long transactionalProducer() {
        return transactionalProducer;
    }

    /** About the memory that it holds. */
    public long weight() {
        return (long) batch.message().weight() + cursor.inflatedBytes();
    }

    public boolean canGive(long offset) {
        return offset >= next && offset < batch.end();
    }

    public Message messageAt(long offset, Address address) {
        for (; next <= offset; next++) {
            cursor.next();
        }
        return current(address);
    }

    /** Moves to the next record, in a batch that compaction may have thinned, and returns its offset; or -1 at the end. */
    public long advance() {
        return cursor.next() ? batch.end() - 1 - (lastOffsetDelta - cursor.offsetDelta()) : -1;
    }

    /** The record that it has last moved to. */
    public Message current(Address address) {
        DefaultRecord record = cursor.decode();
        Neutral properties = RecordMapping.toNeutral(
                record, Batches.hasAppendTime(batch.message()) ? batch.timeMillis() : record.timestamp());
        Envelope envelope = new Envelope(Format.NEUTRAL, address, 0, Envelope.NO_TTL, properties.encode());
        return new Message(
                envelope.withDelay(delay(properties)),
                new Body.InMemory(record.hasValue() ? Utils.toArray(record.value()) : new byte[0]));
    }

    /** The record was accepted long ago, so a bad header can only be ignored. */
    private static Delay delay(Neutral properties) {
        try {
            return Delay.of(properties.headers());
        } catch (MalformedException e) {
            return Delay.NONE;
        }
    }
}
