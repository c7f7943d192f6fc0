package io.millrace.store.disk;

import java.nio.ByteBuffer;

public interface DiskFile extends AutoCloseable {
    /** Fills the buffer, or as much of it as the file allows. */
    void read(long position, ByteBuffer into);

    /** Writes all that remains in the buffer. */
    void write(long position, ByteBuffer from);

    /** Returns once all that was written would survive a power cut. */
    void sync();

    long size();

    @Override
    void close();
}
