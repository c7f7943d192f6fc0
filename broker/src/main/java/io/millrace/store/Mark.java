package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.store.disk.FileHeader;
import io.millrace.store.table.Keys;
import io.millrace.store.table.TableFile;

/** The table's first row: the journal index of its checkpoint, and the ids that were unused then. */
record Mark(long index, long nextId, long nextSegmentId) {
    /** That of a store before its first checkpoint. */
    static final Mark START = new Mark(0, 1, 1);

    private static final int FORMAT_VERSION = 1;

    static byte[] key() {
        return Keys.of(Store.MARK_TAG);
    }

    static Mark read(String tableName, byte[] value) {
        Decoder in = new Decoder(value);
        FileHeader.checkVersion(tableName, in.number(), FORMAT_VERSION);
        return new Mark(in.number(), in.number(), in.number());
    }

    Mark withNextSegmentId(long id) {
        return new Mark(index, nextId, id);
    }

    TableFile.Change toChange() {
        Encoder out = new Encoder()
                .number(FORMAT_VERSION)
                .number(index)
                .number(nextId)
                .number(nextSegmentId);
        return new TableFile.Change(key(), out.toArray());
    }
}
