package io.millrace.message.kafka;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.xerial.snappy.SnappyError;

/** Decompresses a batch's records, in bounded memory whatever the batch claims. */
final class Inflation {
    private static final int SNAPPY_HEADER_BYTES = 16;
    private static final int SNAPPY_MAGIC = 0x82534E41;

    private Inflation() {}

    static byte[] inflate(CompressionType type, ByteBuffer compressed, int maxBytes) {
        if (type == CompressionType.SNAPPY && largestSnappyBlock(compressed.slice()) > maxBytes) {
            throw tooLarge(maxBytes);
        }
        byte[] records;
        try (InputStream in = Compression.of(type)
                .build()
                .wrapForInput(compressed, RecordBatch.MAGIC_VALUE_V2, BufferSupplier.NO_CACHING)) {
            records = in.readNBytes(maxBytes + 1);
        } catch (IOException | RuntimeException | SnappyError e) {
            throw new InvalidRecordException("the batch is not valid " + type + ": " + e.getMessage());
        }
        if (records.length > maxBytes) {
            throw tooLarge(maxBytes);
        }
        return records;
    }

    /** Snappy's reader allocates whatever a block says that it needs. */
    private static long largestSnappyBlock(ByteBuffer in) {
        if (in.remaining() < SNAPPY_HEADER_BYTES || in.getInt(0) != SNAPPY_MAGIC) {
            return Integer.toUnsignedLong(ByteUtils.readUnsignedVarint(in));
        }
        long largest = 0;
        while (in.hasRemaining()) {
            int length = in.getInt();
            if (length == SNAPPY_MAGIC) {
                in.position(in.position() + SNAPPY_HEADER_BYTES - Integer.BYTES);
            } else {
                largest = Math.max(
                        largest, Integer.toUnsignedLong(ByteUtils.readUnsignedVarint(in.slice(in.position(), length))));
                in.position(in.position() + length);
            }
        }
        return largest;
    }

    private static RecordTooLargeException tooLarge(int maxBytes) {
        return new RecordTooLargeException("the batch inflates to more than the limit of " + maxBytes + " bytes");
    }
}
