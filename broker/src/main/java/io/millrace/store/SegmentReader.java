package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.message.Body;
import io.millrace.store.disk.DiskFile;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;

/** Reads and checks records of segments, for one thread. It keeps a few files open, so the system reads ahead. */
public final class SegmentReader implements AutoCloseable {
    private static final int MAX_OPEN_FILES = 32;

    private final LinkedHashMap<Segment, DiskFile> open = new LinkedHashMap<>(16, 0.75f, true);

    /** Reads the chunk that starts at this byte of a body. */
    public byte[] chunk(StoredBody body, int from) {
        return read(body.segment(), body.chunk(from));
    }

    /** Reads a whole body straight into a buffer, which needs room for a checksum beyond it. */
    void copy(StoredBody body, ByteBuffer into) {
        for (int from = 0; from < body.size(); from += StoredBody.CHUNK_BYTES) {
            Span chunk = body.chunk(from);
            read(body.segment(), chunk, into.slice(into.position(), chunk.length() + Span.CHECKSUM_BYTES));
            into.position(into.position() + chunk.length());
        }
    }

    byte[] bytes(Body body) {
        if (!(body instanceof StoredBody stored)) {
            return ((Body.InMemory) body).bytes();
        }
        ByteBuffer bytes = ByteBuffer.allocate(body.size() + Span.CHECKSUM_BYTES);
        copy(stored, bytes);
        return Arrays.copyOf(bytes.array(), body.size());
    }

    /** Reads no more chunks than it needs. */
    public byte[] start(Body body, int maxBytes) {
        int length = Math.min(body.size(), maxBytes);
        if (!(body instanceof StoredBody stored)) {
            return length == body.size() ? bytes(body) : Arrays.copyOf(bytes(body), length);
        }
        byte[] start = new byte[length];
        for (int from = 0; from < length; from += StoredBody.CHUNK_BYTES) {
            byte[] chunk = chunk(stored, from);
            System.arraycopy(chunk, 0, start, from, Math.min(chunk.length, length - from));
        }
        return start;
    }

    /** Reads a segment's directory. */
    List<Run> runs(Segment segment) {
        DiskFile file = file(segment);
        long size = file.size();
        long footerPosition = size - Segment.FOOTER_BYTES;
        ByteBuffer footer = ByteBuffer.allocate(Segment.FOOTER_BYTES);
        file.read(footerPosition, footer);
        Span directory = new Span(footer.getLong(0), footer.getInt(Long.BYTES));
        if (directory.position() < 0
                || directory.length() < 0
                || directory.position() + directory.length() + Span.CHECKSUM_BYTES != footerPosition) {
            throw segment.damage(footerPosition, "it does not end with its directory");
        }
        byte[] content = read(segment, directory);
        List<Run> runs = new Decoder(content).list(in -> Run.read(segment, in));
        segment.describe(size, directory.checksum(segment.stamp(), ByteBuffer.wrap(content)), runs);
        return runs;
    }

    BlockIndex index(Run run) {
        return BlockIndex.read(new Decoder(read(run.segment(), run.index())));
    }

    Block block(Segment segment, Span span) {
        return new Block(segment, span, read(segment, span));
    }

    @Override
    public void close() {
        open.values().forEach(DiskFile::close);
        open.clear();
    }

    private byte[] read(Segment segment, Span span) {
        ByteBuffer record = ByteBuffer.allocate(span.length() + Span.CHECKSUM_BYTES);
        read(segment, span, record);
        return Arrays.copyOf(record.array(), span.length());
    }

    private void read(Segment segment, Span span, ByteBuffer record) {
        file(segment).read(span.position(), record);
        if (record.hasRemaining()) {
            throw segment.damage(span.position(), "the file ends within a record");
        }
        if (record.getInt(span.length()) != span.checksum(segment.stamp(), record.slice(0, span.length()))) {
            throw segment.damage(span.position(), "a record does not match its checksum");
        }
    }

    private DiskFile file(Segment segment) {
        DiskFile file = open.get(segment);
        if (file == null) {
            if (open.size() == MAX_OPEN_FILES) {
                Iterator<DiskFile> oldest = open.values().iterator();
                oldest.next().close();
                oldest.remove();
            }
            file = segment.disk().open(segment.path());
            open.put(segment, file);
        }
        return file;
    }
}
