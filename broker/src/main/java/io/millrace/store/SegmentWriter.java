package io.millrace.store;

import io.millrace.codec.Encoder;
import io.millrace.message.Body;
import io.millrace.store.disk.DiskFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes one segment, in the layout that {@link Segment} describes. */
final class SegmentWriter implements AutoCloseable {
    /** A body up to this size lies beside its envelope: reading it apart would cost more than skipping it. */
    static final int MAX_INLINE_BODY_BYTES = 2 << 10;

    private static final int BLOCK_BYTES = 16 << 10;
    private static final int BUFFER_BYTES = 256 << 10;

    /** The journal's sync waits for whatever the disk has queued, so we never queue much. */
    static final int SYNC_EVERY_BYTES = 2 << 20;

    private final Segment segment;
    private final SegmentReader reader;
    private final DiskFile file;
    private final Encoder buffer = new Encoder(1024);
    private final Encoder block = new Encoder();
    private final Encoder scratch = new Encoder();
    private final Map<Body, StoredBody> largeBodies = new HashMap<>();
    private final List<Run> runs = new ArrayList<>();
    private long written;
    private long synced;

    SegmentWriter(Segment segment, SegmentReader reader) {
        this.segment = segment;
        this.reader = reader;
        this.file = segment.disk().create(segment.path());
        append(Segment.HEADER.encode(segment.stamp()));
    }

    Run write(Extent extent) {
        RunWriter writer = new RunWriter(extent.isCompacted());
        extent.forEach(reader, writer);
        Run run = writer.finish(extent.log().id());
        runs.add(run);
        return run;
    }

    /** Ends the file and syncs it, but not its folder. */
    void finish() {
        ByteBuffer content = new Encoder().list(runs, Run::write).view();
        Span directory = record(content);
        append(ByteBuffer.allocate(Segment.FOOTER_BYTES)
                .putLong(directory.position())
                .putInt(directory.length())
                .flip());
        flush();
        file.sync();
        segment.describe(written, directory.checksum(segment.stamp(), content), runs);
    }

    @Override
    public void close() {
        file.close();
    }

    private final class RunWriter implements Extent.Visitor {
        private final BlockIndex index = new BlockIndex();
        private final boolean compacted;
        private long first;
        private long last;
        private long blockFirst;
        private long count;
        private long weight;

        RunWriter(boolean compacted) {
            this.compacted = compacted;
        }

        @Override
        public void visit(long offset, Entry entry) {
            Body body = entry.message().body();
            StoredBody stored = body.size() <= MAX_INLINE_BODY_BYTES ? null : store(body);
            first = count == 0 ? offset : first;
            count += entry.span();
            blockFirst = block.size() == 0 ? offset : blockFirst;
            last = offset + entry.span() - 1;
            scratch.clear();
            Block.encode(entry, stored, scratch);
            block.number(offset)
                    .number(entry.span())
                    .number(scratch.size())
                    .raw(scratch.view().array(), 0, scratch.size());
            weight += scratch.size() + (stored == null ? 0 : body.size());
            if (block.size() >= BLOCK_BYTES) {
                endBlock();
            }
        }

        Run finish(long logId) {
            Invariant.check(count > 0, "a run has no entries");
            endBlock();
            scratch.clear();
            index.write(scratch);
            return new Run(segment, logId, first, last, count, weight, compacted, record(scratch.view()));
        }

        /** What a sieve makes is not shared, and to remember it would keep it all in memory. */
        private StoredBody store(Body body) {
            return compacted ? writeBody(body) : largeBodies.computeIfAbsent(body, SegmentWriter.this::writeBody);
        }

        private void endBlock() {
            if (block.size() > 0) {
                index.add(blockFirst, record(block.view()));
                block.clear();
            }
        }
    }

    private StoredBody writeBody(Body body) {
        StoredBody stored = new StoredBody(segment, written + buffer.size(), body.size());
        for (int from = 0; from < body.size(); from += StoredBody.CHUNK_BYTES) {
            record(
                    body instanceof StoredBody source
                            ? ByteBuffer.wrap(reader.chunk(source, from))
                            : ByteBuffer.wrap(
                                    ((Body.InMemory) body).bytes(),
                                    from,
                                    stored.chunk(from).length()));
        }
        return stored;
    }

    private Span record(ByteBuffer content) {
        Span span = new Span(written + buffer.size(), content.remaining());
        append(content);
        append(ByteBuffer.allocate(Span.CHECKSUM_BYTES).putInt(0, span.checksum(segment.stamp(), content)));
        if (buffer.size() >= BUFFER_BYTES) {
            flush();
        }
        return span;
    }

    private void append(ByteBuffer bytes) {
        buffer.raw(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    }

    private void flush() {
        file.write(written, buffer.view());
        written += buffer.size();
        buffer.clear();
        if (written - synced >= SYNC_EVERY_BYTES) {
            file.sync();
            synced = written;
        }
    }
}
