package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.DiskFile;
import io.millrace.store.table.TableFile;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One checkpoint, held for a peer's {@link Import} while the store goes on. Any thread may use it, one call at a time.
 * Close it before the store.
 */
public final class Export implements AutoCloseable {
    private static final int MIN_ANSWER_BYTES = 1 << 10;
    private static final int MAX_ANSWER_BYTES = 1 << 20;

    private final Disk disk;
    private final long index;
    private final TableFile.View table;
    private final Runnable unpin;
    private final int answerBytes;
    private final AtomicBoolean closed = new AtomicBoolean();

    Export(Disk disk, Store.Sizes sizes, long index, TableFile.View table, Runnable unpin) {
        this.disk = disk;
        this.index = index;
        this.table = table;
        this.unpin = unpin;
        this.answerBytes = (int) Math.max(MIN_ANSWER_BYTES, Math.min(MAX_ANSWER_BYTES, sizes.segmentBytes() / 2));
    }

    /** The journal index of the checkpoint. */
    public long index() {
        return index;
    }

    /**
     * Answers with about a MiB at most, unless a single row or directory is larger.
     *
     * @throws MalformedException if no import would ask this
     * @throws DamageException if it meets damage on this node
     */
    public byte[] answer(byte[] request) {
        Invariant.check(!closed.get(), "an export was used after it was closed");
        Request asked = Request.decode(request);
        Encoder out = new Encoder().number(index);
        if (asked instanceof Request.Rows rows) {
            writeRows(rows.from(), out);
        } else if (asked instanceof Request.Directory directory) {
            writeDirectory(directory.segmentId(), out);
        } else if (asked instanceof Request.Bytes bytes) {
            writeBytes(bytes.segmentId(), bytes.position(), out);
        }
        return asked.seal(out);
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            table.close();
            unpin.run();
        }
    }

    private void writeRows(byte[] from, Encoder out) {
        table.visit(
                from, row -> out.flag(true).bytes(row.key()).bytes(row.value()).size() < answerBytes);
        boolean mayGoOn = out.size() >= answerBytes;
        out.flag(false).flag(mayGoOn);
    }

    private void writeDirectory(long segmentId, Encoder out) {
        SegmentRow row = SegmentRow.read(new Decoder(rowOf(segmentId)));
        Segment segment = Segment.onDisk(disk, segmentId);
        try (SegmentReader reader = new SegmentReader()) {
            List<Run> runs = row.runs(segment, reader);
            SegmentRow.of(segment, runs).write(out.number(segment.fileBytes()));
        }
    }

    private void writeBytes(long segmentId, long position, Encoder out) {
        rowOf(segmentId);
        try (DiskFile file = disk.open(Segment.path(segmentId))) {
            if (position < 0 || position >= file.size()) {
                throw new MalformedException("segment " + segmentId + " has no byte " + position);
            }
            ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(answerBytes, file.size() - position));
            file.read(position, bytes);
            out.bytes(bytes.array());
        }
    }

    /** Refuses a segment that is not the checkpoint's, and so not pinned. */
    private byte[] rowOf(long segmentId) {
        byte[] row = table.get(SegmentRow.key(segmentId));
        if (row == null) {
            throw new MalformedException("the checkpoint at batch " + index + " has no segment " + segmentId);
        }
        return row;
    }
}
