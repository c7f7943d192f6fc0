package io.millrace.store.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table as the last checkpoint left it. One thread may read while another commits. */
public interface TableFile extends SortedRows, AutoCloseable {
    /** Makes all the changes durable, or none: first the ranges are dropped, then the keys are written in order. */
    void commit(List<Range> dropped, List<Change> changes);

    @Override
    void close();

    /** From a key, inclusive, to a key, exclusive. */
    record Range(byte[] from, byte[] to) {}

    /** Without a value, it deletes the key. */
    record Change(byte[] key, byte @Nullable [] value) {}
}
