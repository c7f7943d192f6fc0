package io.millrace.protocol.kafka;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.apache.kafka.common.record.internal.CompressionType;

/** Changes a batch, and mends its length and checksum so that only a closer look finds the lie. */
final class Forgery {
    static final int LENGTH = 8;
    static final int MAGIC = 16;
    static final int CHECKSUM = 17;
    static final int ATTRIBUTES = 21;
    static final int LAST_OFFSET_DELTA = 23;
    static final int PRODUCER_ID = 43;
    static final int COUNT = 57;
    static final int RECORDS = 61;

    private Forgery() {}

    static byte[] of(byte[] batch, Consumer<ByteBuffer> change) {
        ByteBuffer forged = ByteBuffer.wrap(batch.clone()).putInt(LENGTH, batch.length - LENGTH - Integer.BYTES);
        change.accept(forged);
        CRC32C checksum = new CRC32C();
        checksum.update(forged.array(), ATTRIBUTES, batch.length - ATTRIBUTES);
        return forged.putInt(CHECKSUM, (int) checksum.getValue()).array();
    }

    /** A batch that says that these bytes are one record. */
    static byte[] around(CompressionType codec, byte[] records) {
        return of(
                Wire.concat(Arrays.copyOf(Wire.batch("x"), RECORDS), records),
                batch -> batch.putShort(ATTRIBUTES, codec.id));
    }
}
