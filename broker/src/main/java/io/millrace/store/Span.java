package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Where a record lies in a segment. Its checksum follows it. */
record Span(long position, int length) {
    static final int CHECKSUM_BYTES = 4;

    /** It covers the record's place too, so that a good record in the wrong place does not pass. */
    int checksum(long stamp, ByteBuffer content) {
        CRC32C crc = new CRC32C();
        crc.update(ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(stamp)
                .putLong(position)
                .flip());
        crc.update(content.duplicate());
        return (int) crc.getValue();
    }

    void write(Encoder out) {
        out.number(position).number(length);
    }

    static Span read(Decoder in) {
        return new Span(in.number(), in.count());
    }
}
