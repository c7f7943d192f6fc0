package io.millrace.store.activity;

import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.DiskFile;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** The records of one activity file. Each has its length and a checksum before it, which also covers its place. */
record Frames(DiskFile file, String name, long number) implements AutoCloseable {
    static final int OVERHEAD_BYTES = 2 * Integer.BYTES;

    /** Returns where it ends. */
    long write(long position, ByteBuffer content) {
        ByteBuffer frame = ByteBuffer.allocate(OVERHEAD_BYTES + content.remaining());
        frame.putInt(content.remaining()).putInt(checksum(position, content)).put(content.duplicate());
        file.write(position, frame.flip());
        return position + frame.limit();
    }

    ByteBuffer read(long position) {
        ByteBuffer head = ByteBuffer.allocate(OVERHEAD_BYTES);
        if (position >= 0) {
            file.read(position, head);
        }
        int length = head.getInt(0);
        if (head.hasRemaining() || length < 0 || length > file.size() - position - OVERHEAD_BYTES) {
            throw new DamageException(name, position, "no whole record starts here");
        }
        ByteBuffer content = ByteBuffer.allocate(length);
        file.read(position + OVERHEAD_BYTES, content);
        if (checksum(position, content.flip()) != head.getInt(Integer.BYTES)) {
            throw new DamageException(name, position, "a record does not match its checksum");
        }
        return content;
    }

    @Override
    public void close() {
        file.close();
    }

    private int checksum(long position, ByteBuffer content) {
        CRC32C crc = new CRC32C();
        crc.update(ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(number)
                .putLong(position)
                .flip());
        crc.update(content.duplicate());
        return (int) crc.getValue();
    }
}
