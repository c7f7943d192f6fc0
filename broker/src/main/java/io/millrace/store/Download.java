package io.millrace.store;

import io.millrace.codec.MalformedException;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.DiskFile;
import java.nio.ByteBuffer;

/** A peer's segment on its way into a file. All use one name until they are whole, so halves never pile up. */
final class Download implements AutoCloseable {
    static final String PATH = Segment.FOLDER + "/download";

    private final Disk disk;
    private final long size;
    private final SegmentRow row;
    private final DiskFile file;
    private long written;
    private long synced;

    Download(Disk disk, long size, SegmentRow row) {
        this.disk = disk;
        this.size = size;
        this.row = row;
        this.file = disk.create(PATH);
    }

    /** What the peer's table says of it. */
    SegmentRow row() {
        return row;
    }

    long position() {
        return written;
    }

    boolean isWhole() {
        return written == size;
    }

    void append(byte[] bytes) {
        if (bytes.length == 0 || bytes.length > size - written) {
            throw new MalformedException(
                    "a peer sent " + bytes.length + " bytes of a segment that lacks " + (size - written));
        }
        file.write(written, ByteBuffer.wrap(bytes));
        written += bytes.length;
        if (isWhole() || written - synced >= SegmentWriter.SYNC_EVERY_BYTES) {
            file.sync();
            synced = written;
        }
    }

    @Override
    public void close() {
        file.close();
    }

    /** Gives the whole, closed file a segment's name, under which a later attempt finds it even after a power cut. */
    void keepAs(long segmentId) {
        disk.rename(PATH, Segment.path(segmentId));
        disk.syncFolder(Segment.FOLDER);
    }
}
