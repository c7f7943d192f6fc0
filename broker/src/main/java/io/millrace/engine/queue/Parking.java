package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Stored;
import io.millrace.store.OffsetSet;
import io.millrace.store.table.Table;

/** A ledger's messages that cannot go now. Most ledgers never have any, and then have none of this. */
final class Parking {
    /** Those that wait for a time: delayed, backing off, or lent. */
    final TimeIndex held;

    /** The times of those of the delayed whose own envelopes do not give them, so that each can be found by its offset. */
    final SparseRows imposed;

    final Groups groups;

    /** Those of the held that a receiver has until their time. */
    OffsetSet lent = new OffsetSet();

    /** The waiting messages whose groups have yet to get their turn in this round. */
    OffsetSet round = new OffsetSet();

    /** The bodies of all that stand behind another of their group. */
    long behindBytes;

    Parking(Table table, long ledgerId) {
        this.held = new TimeIndex(table, Stored.HELD_ROW, ledgerId);
        this.imposed = new SparseRows(table, Stored.DUE_ROW, ledgerId);
        this.groups = new Groups(table, ledgerId);
    }

    void clear() {
        held.clear();
        imposed.clear();
        groups.clear();
        lent.clear();
        round.clear();
        behindBytes = 0;
    }

    void write(Encoder out) {
        held.write(out);
        imposed.write(out);
        groups.write(out);
        lent.write(out);
        round.write(out);
        out.number(behindBytes);
    }

    void read(Decoder in) {
        held.read(in);
        imposed.read(in);
        groups.read(in);
        lent = OffsetSet.read(in);
        round = OffsetSet.read(in);
        behindBytes = in.number();
    }
}
