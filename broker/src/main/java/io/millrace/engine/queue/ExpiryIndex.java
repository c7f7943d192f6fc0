package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.store.OffsetSet;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Row;
import io.millrace.store.table.Table;
import java.util.List;

/**
 * Finds the messages of a ledger that expire before one that stands ahead of them. The others need no timer of their
 * own, since they reach the head by the time they are due. So a queue whose messages all have one TTL stores nothing.
 */
final class ExpiryIndex {
    private static final byte[] NO_VALUE = {};

    private final Table table;
    private final long ledgerId;
    private final OffsetSet indexed;

    /** No row comes before this deadline and offset. Scans start here, so as not to walk over deleted rows. */
    private long fromDeadline = Task.NEVER;

    private long fromOffset;

    ExpiryIndex(Table table, long ledgerId) {
        this.table = table;
        this.ledgerId = ledgerId;
        this.indexed = new OffsetSet();
    }

    ExpiryIndex(Table table, long ledgerId, Decoder in) {
        this.table = table;
        this.ledgerId = ledgerId;
        this.indexed = OffsetSet.read(in);
        this.fromDeadline = in.number();
        this.fromOffset = in.number();
    }

    void add(long deadline, long offset) {
        indexed.add(offset);
        table.insert(key(deadline, offset), NO_VALUE);
        if (deadline <= fromDeadline) {
            fromDeadline = deadline;
            fromOffset = 0;
        }
    }

    void remove(long deadline, long offset) {
        if (indexed.remove(offset)) {
            table.delete(key(deadline, offset));
        }
    }

    /** Nothing here expires before this time. */
    long earliestMillis() {
        return indexed.isEmpty() ? Task.NEVER : fromDeadline;
    }

    /** The first few offsets that are due. */
    List<Long> due(long nowMillis) {
        if (earliestMillis() > nowMillis) {
            return List.of();
        }
        List<Row> rows = table.scan(key(fromDeadline, fromOffset), key(Task.NEVER, 0), 64);
        fromDeadline = Keys.number(rows.get(0).key(), 1);
        fromOffset = Keys.number(rows.get(0).key(), 2);
        return rows.stream()
                .takeWhile(row -> Keys.number(row.key(), 1) <= nowMillis)
                .map(row -> Keys.number(row.key(), 2))
                .toList();
    }

    void clear() {
        if (!indexed.isEmpty()) {
            indexed.clear();
            table.deleteAll(Stored.EXPIRY_ROW, ledgerId);
        }
    }

    void write(Encoder out) {
        indexed.write(out);
        out.number(fromDeadline).number(fromOffset);
    }

    private byte[] key(long deadline, long offset) {
        return Keys.of(Stored.EXPIRY_ROW, ledgerId, deadline, offset);
    }
}
