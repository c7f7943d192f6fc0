package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.store.OffsetSet;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Table;
import org.jspecify.annotations.Nullable;

/** A value for a few of a ledger's offsets, as rows of the table. Memory holds a bit for each. */
final class SparseRows {
    private final Table table;
    private final int tag;
    private final long ledgerId;
    private OffsetSet present = new OffsetSet();

    SparseRows(Table table, int tag, long ledgerId) {
        this.table = table;
        this.tag = tag;
        this.ledgerId = ledgerId;
    }

    boolean has(long offset) {
        return present.contains(offset);
    }

    byte @Nullable [] get(long offset) {
        return has(offset) ? table.get(key(offset)) : null;
    }

    void put(long offset, byte[] value) {
        if (has(offset)) {
            table.put(key(offset), value);
        } else {
            present.add(offset);
            table.insert(key(offset), value);
        }
    }

    void remove(long offset) {
        if (present.remove(offset)) {
            table.delete(key(offset));
        }
    }

    void clear() {
        if (!present.isEmpty()) {
            present.clear();
            table.deleteAll(tag, ledgerId);
        }
    }

    void write(Encoder out) {
        present.write(out);
    }

    void read(Decoder in) {
        present = OffsetSet.read(in);
    }

    private byte[] key(long offset) {
        return Keys.of(tag, ledgerId, offset);
    }
}
