package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Task;
import io.millrace.store.OffsetSet;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Row;
import io.millrace.store.table.Table;
import java.util.List;

/** Some offsets of a ledger, by a time for each, as rows of the table. */
final class TimeIndex {
    static final byte[] NO_VALUE = {};

    private static final int ROWS_PER_SCAN = 128;

    private final Table table;
    private final int tag;
    private final long ledgerId;
    private OffsetSet indexed = new OffsetSet();

    /** No row comes before this time and offset. Scans start here, so as not to walk over deleted rows. */
    private long fromMillis = Task.NEVER;

    private long fromOffset;

    TimeIndex(Table table, int tag, long ledgerId) {
        this.table = table;
        this.tag = tag;
        this.ledgerId = ledgerId;
    }

    OffsetSet offsets() {
        return indexed;
    }

    void add(long millis, long offset, byte[] value) {
        if (indexed.isEmpty() || millis < fromMillis || (millis == fromMillis && offset < fromOffset)) {
            fromMillis = millis;
            fromOffset = offset;
        }
        indexed.add(offset);
        table.insert(key(millis, offset), value);
    }

    void remove(long millis, long offset) {
        if (indexed.remove(offset)) {
            table.delete(key(millis, offset));
        }
    }

    /** Nothing here is due before this time. */
    long earliestMillis() {
        return indexed.isEmpty() ? Task.NEVER : fromMillis;
    }

    record Due(long millis, long offset, byte[] value) {}

    /** The first few that are due. They stay until they are removed. */
    List<Due> due(long nowMillis) {
        if (earliestMillis() > nowMillis) {
            return List.of();
        }
        List<Row> rows = table.scan(key(fromMillis, fromOffset), key(Task.NEVER, 0), ROWS_PER_SCAN);
        fromMillis = Keys.number(rows.get(0).key(), 1);
        fromOffset = Keys.number(rows.get(0).key(), 2);
        return rows.stream()
                .map(row -> new Due(Keys.number(row.key(), 1), Keys.number(row.key(), 2), row.value()))
                .takeWhile(due -> due.millis() <= nowMillis)
                .toList();
    }

    void clear() {
        if (!indexed.isEmpty()) {
            indexed.clear();
            table.deleteAll(tag, ledgerId);
        }
    }

    void write(Encoder out) {
        indexed.write(out);
        out.number(fromMillis).number(fromOffset);
    }

    void read(Decoder in) {
        indexed = OffsetSet.read(in);
        fromMillis = in.number();
        fromOffset = in.number();
    }

    private byte[] key(long millis, long offset) {
        return Keys.of(tag, ledgerId, millis, offset);
    }
}
