package io.millrace.store.table;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The table as the last checkpoint left it. One thread may read while another commits. */
public interface TableFile extends SortedRows, AutoCloseable {
    /** Makes all the changes durable, or none: first the ranges are dropped, then the keys are written in order. */
    void commit(List<Range> dropped, List<Change> changes);

    /** The rows as they are now, whatever is committed later. Close it before the table. */
    View view();

    @Override
    void close();

    /** Any thread may read it, one at a time. */
    interface View extends AutoCloseable {
        byte @Nullable [] get(byte[] key);

        /** Visits the rows in order from a key, inclusive, for as long as the visitor returns true. */
        void visit(byte[] from, Predicate<Row> visitor);

        @Override
        void close();
    }

    /** From a key, inclusive, to a key, exclusive. */
    record Range(byte[] from, byte[] to) {}

    /** Without a value, it deletes the key. */
    record Change(byte[] key, byte @Nullable [] value) {}
}
