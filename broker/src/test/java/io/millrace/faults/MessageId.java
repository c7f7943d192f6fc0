package io.millrace.faults;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;

/** Names a message, which is sent only once. Its body is the id, some noise, and a checksum. */
record MessageId(int source, int sequence) {
    static final int MIN_BODY_BYTES = 3 * Integer.BYTES;

    /** Returns nothing for a body that fails its checksum. */
    static Optional<MessageId> of(byte[] body) {
        ByteBuffer fields = ByteBuffer.wrap(body);
        if (body.length < MIN_BODY_BYTES || fields.getInt(body.length - Integer.BYTES) != checksum(body)) {
            return Optional.empty();
        }
        return Optional.of(new MessageId(fields.getInt(), fields.getInt()));
    }

    byte[] body(int size) {
        byte[] body = new byte[size];
        new SplittableRandom((long) source << 32 | sequence).nextBytes(body);
        ByteBuffer fields = ByteBuffer.wrap(body).putInt(source).putInt(sequence);
        fields.putInt(size - Integer.BYTES, checksum(body));
        return body;
    }

    @Override
    public String toString() {
        return "message " + sequence + " of source " + source;
    }

    private static int checksum(byte[] body) {
        CRC32C crc = new CRC32C();
        crc.update(body, 0, body.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}
