package io.millrace.engine.queue;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Stored;
import io.millrace.store.OffsetSet;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Table;
import org.jspecify.annotations.Nullable;

/** What is known of a ledger's messages that have been out before, and are not now on a session's lease. */
final class Histories {
    /**
     * @param count how often it was returned, if its queue counts that
     * @param firstMillis when it was first lent, or 0
     * @param dueMillis when its loan ends, if it is lent
     */
    record History(int count, long firstMillis, long dueMillis) {
        static final History PLAIN = new History(0, 0, 0);
    }

    private final Table table;
    private final long ledgerId;
    private OffsetSet known = new OffsetSet();

    /** Those whose history is not plain have a row. */
    private OffsetSet inTable = new OffsetSet();

    Histories(Table table, long ledgerId) {
        this.table = table;
        this.ledgerId = ledgerId;
    }

    void add(long offset, History history) {
        known.add(offset);
        if (!history.equals(History.PLAIN)) {
            inTable.add(offset);
            Encoder row = new Encoder(32)
                    .number(history.count())
                    .number(history.firstMillis())
                    .number(history.dueMillis());
            table.insert(key(offset), row.toArray());
        }
    }

    /** Null for a message that has never been out. */
    @Nullable
    History find(long offset) {
        if (!inTable.contains(offset)) {
            return known.contains(offset) ? History.PLAIN : null;
        }
        Decoder in = new Decoder(requireNonNull(table.get(key(offset))));
        return new History(in.count(), in.number(), in.number());
    }

    @Nullable
    History remove(long offset) {
        History history = find(offset);
        if (known.remove(offset) && inTable.remove(offset)) {
            table.delete(key(offset));
        }
        return history;
    }

    void clear() {
        known.clear();
        if (!inTable.isEmpty()) {
            inTable.clear();
            table.deleteAll(Stored.HISTORY_ROW, ledgerId);
        }
    }

    void write(Encoder out) {
        known.write(out);
        inTable.write(out);
    }

    void read(Decoder in) {
        known = OffsetSet.read(in);
        inTable = OffsetSet.read(in);
    }

    private byte[] key(long offset) {
        return Keys.of(Stored.HISTORY_ROW, ledgerId, offset);
    }
}
