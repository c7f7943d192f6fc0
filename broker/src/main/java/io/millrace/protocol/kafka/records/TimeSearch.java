package io.millrace.protocol.kafka.records;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.message.Excerpt;
import io.millrace.message.Placed;
import io.millrace.message.kafka.RecordCursor;
import io.millrace.node.Caller;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.jspecify.annotations.Nullable;

/** Finds a partition's first record with a timestamp or a later one. The engine says where to start; the reading is done elsewhere. */
public final class TimeSearch {
    private static final int STEP_BYTES = 1 << 20;

    public record Hit(long offset, long timestamp) {}

    private final Caller caller;
    private final PartitionRef partition;
    private long timestamp;
    private final long end;
    private long next;
    private boolean wantsHighest;
    private @Nullable Hit highest;

    /** Only within a query. */
    public TimeSearch(Caller caller, PartitionView partition, long timestamp, long end) {
        this.caller = caller;
        this.partition = new PartitionRef(StreamRef.withId(partition.stream().id()), partition.index());
        this.timestamp = timestamp;
        this.end = end;
    }

    public CompletableFuture<Optional<Hit>> run() {
        return caller.query(this::nextExcerpt)
                .thenCompose(excerpt -> excerpt.isEmpty()
                        ? CompletableFuture.completedFuture(Optional.empty())
                        : caller.read(excerpt.get().isOld(), () -> search(excerpt.get()))
                                .thenCompose(hit -> hit.isPresent() ? CompletableFuture.completedFuture(hit) : run()));
    }

    /** The same, or else the record with the highest timestamp, since the one that had this time may be gone. */
    public CompletableFuture<Optional<Hit>> runOrFindHighest() {
        return run().thenCompose(hit -> {
            if (hit.isPresent()) {
                return CompletableFuture.completedFuture(hit);
            }
            wantsHighest = true;
            timestamp = 0;
            next = 0;
            return run().thenApply(none -> Optional.ofNullable(highest));
        });
    }

    private Optional<Excerpt> nextExcerpt(HostView host) {
        PartitionView view = host.partition(partition);
        if (view == null) {
            return Optional.empty();
        }
        next = view.skipBefore(timestamp, next);
        return next >= end ? Optional.empty() : Optional.of(view.excerpt(next, end, STEP_BYTES));
    }

    private Optional<Hit> search(Excerpt excerpt) {
        ByteBuf bytes = Unpooled.buffer();
        try (excerpt) {
            BatchWriter writer = new BatchWriter(bytes, excerpt);
            for (int read = 0; next < excerpt.end() && read < STEP_BYTES; read += bytes.readableBytes()) {
                Placed placed = requireNonNull(excerpt.next());
                bytes.clear();
                writer.add(placed);
                Optional<Hit> hit = search(bytes.nioBuffer());
                if (hit.isPresent()) {
                    return hit;
                }
                next = placed.end();
            }
            return Optional.empty();
        }
    }

    private Optional<Hit> search(ByteBuffer bytes) {
        DefaultRecordBatch batch = RecordCursor.header(bytes);
        RecordCursor records = new RecordCursor(bytes, RecordCursor.TRUSTED);
        while (!batch.isControlBatch() && records.next()) {
            long offset = batch.baseOffset() + records.offsetDelta();
            long time =
                    batch.timestampType() == TimestampType.LOG_APPEND_TIME ? batch.maxTimestamp() : records.timestamp();
            if (offset >= next && time >= timestamp) {
                if (!wantsHighest) {
                    return Optional.of(new Hit(offset, time));
                }
                highest = new Hit(offset, time);
                timestamp = time == Long.MAX_VALUE ? time : time + 1;
            }
        }
        return Optional.empty();
    }
}
