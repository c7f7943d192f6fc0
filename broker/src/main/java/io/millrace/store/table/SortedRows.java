package io.millrace.store.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

public interface SortedRows {
    byte @Nullable [] get(byte[] key);

    /** The first rows from one key, inclusive, to another, exclusive. Fewer than the limit means that there are no more. */
    List<Row> scan(byte[] from, byte[] to, int limit);
}
