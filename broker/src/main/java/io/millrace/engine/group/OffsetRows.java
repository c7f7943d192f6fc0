package io.millrace.engine.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.group.Offset;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Stored;
import io.millrace.engine.stream.Stream;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Row;
import io.millrace.store.table.Table;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A group's committed offsets, as rows of the table, so a commit costs only what it changes. Its group saves the rest. */
final class OffsetRows {
    /** The memory for each stream in which the group has offsets. */
    static final int STREAM_BYTES = 64;

    private static final int ROWS_PER_SCAN = 256;

    /** @param retentionMillis negative if the rules decide */
    record Kept(Offset offset, long commitMillis, long retentionMillis) {
        private static Kept read(byte[] row) {
            Decoder in = new Decoder(row);
            return new Kept(Offset.read(in), in.number(), in.signed());
        }
    }

    private final Context context;
    private final Group group;
    private final Charge charge;

    /** The ids of at least those that have a row. */
    private final NavigableSet<Long> streams = new TreeSet<>();

    /** Where a sweep that is under way goes on. */
    private @Nullable PartitionId sweepFrom;

    OffsetRows(Context context, Group group) {
        this.context = context;
        this.group = group;
        this.charge = new Charge(group);
    }

    boolean isEmpty() {
        return streams.isEmpty();
    }

    boolean has(long stream) {
        return streams.contains(stream);
    }

    @Nullable
    Offset get(PartitionId partition) {
        byte[] row = has(partition.stream()) ? table().get(key(partition)) : null;
        return row == null ? null : Kept.read(row).offset();
    }

    void forEach(BiConsumer<PartitionId, Offset> visitor) {
        for (long stream : streams) {
            PartitionId from = find(stream) == null ? null : new PartitionId(stream, 0);
            while (from != null) {
                List<Row> page = page(from, ROWS_PER_SCAN);
                page.forEach(row ->
                        visitor.accept(partitionOf(row), Kept.read(row.value()).offset()));
                from = after(page);
            }
        }
    }

    void put(PartitionId partition, Kept kept) {
        Encoder out = new Encoder(32);
        kept.offset().write(out);
        table().put(
                        key(partition),
                        out.number(kept.commitMillis())
                                .signed(kept.retentionMillis())
                                .toArray());
        streams.add(partition.stream());
        recount();
    }

    void delete(PartitionId partition) {
        if (has(partition.stream())) {
            table().delete(key(partition));
        }
    }

    void deleteAll() {
        if (!isEmpty()) {
            table().deleteAll(Stored.OFFSET_ROW, group.id());
        }
        charge.set(0);
    }

    boolean isSweeping() {
        return sweepFrom != null;
    }

    /** Deletes those that have expired or whose stream is gone, as far as the batch has time for. */
    void sweep(BiPredicate<Stream, Kept> hasExpired) {
        PartitionId from = sweepFrom != null ? sweepFrom : startOf(isEmpty() ? null : streams.first());
        while (from != null && context.mayWork()) {
            Stream stream = find(from.stream());
            List<Row> page = page(from, ROWS_PER_SCAN);
            context.spendWork(10L + page.size());
            for (Row row : page) {
                if (stream == null || hasExpired.test(stream, Kept.read(row.value()))) {
                    table().delete(row.key());
                }
            }
            PartitionId next = after(page);
            if (next == null && page(new PartitionId(from.stream(), 0), 1).isEmpty()) {
                streams.remove(from.stream());
            }
            from = next != null ? next : startOf(streams.higher(from.stream()));
        }
        sweepFrom = from;
        recount();
    }

    void write(Encoder out) {
        out.list(streams, (stream, to) -> to.number(stream)).flag(sweepFrom != null);
        if (sweepFrom != null) {
            sweepFrom.write(out);
        }
    }

    void read(Decoder in) {
        streams.addAll(in.list(Decoder::number));
        sweepFrom = in.flag() ? PartitionId.read(in) : null;
        recount();
    }

    private void recount() {
        charge.set((long) STREAM_BYTES * streams.size());
    }

    private @Nullable Stream find(long stream) {
        return group.owner().streams().find(StreamRef.withId(stream));
    }

    /** The next rows of one stream. */
    private List<Row> page(PartitionId from, int limit) {
        return table().scan(key(from), Keys.of(Stored.OFFSET_ROW, group.id(), from.stream() + 1), limit);
    }

    private Table table() {
        return context.store().table();
    }

    private byte[] key(PartitionId partition) {
        return Keys.of(Stored.OFFSET_ROW, group.id(), partition.stream(), partition.index());
    }

    /** Null if the stream has no more. */
    private static @Nullable PartitionId after(List<Row> page) {
        if (page.size() < ROWS_PER_SCAN) {
            return null;
        }
        PartitionId last = partitionOf(page.get(page.size() - 1));
        return new PartitionId(last.stream(), last.index() + 1);
    }

    private static @Nullable PartitionId startOf(@Nullable Long stream) {
        return stream == null ? null : new PartitionId(stream, 0);
    }

    private static PartitionId partitionOf(Row row) {
        return new PartitionId(Keys.number(row.key(), 1), (int) Keys.number(row.key(), 2));
    }
}
