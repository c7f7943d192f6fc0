package io.millrace.admin;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** As much of a long look-up as the engine's thread does between two batches. */
public final class Slice {
    private static final int MAX_THINGS = 500;

    /** A look-up may wait for the disk, or go through many rows, so a count alone would not do. */
    private static final long MAX_NANOS = 2_000_000;

    private Slice() {}

    /** What it finds for each of the first keys, and for one at least. */
    public static <K, V> List<List<V>> take(List<K> keys, Function<K, List<V>> lookUp) {
        long startNanos = System.nanoTime();
        List<List<V>> found = new ArrayList<>();
        int things = 0;
        for (K key : keys) {
            List<V> next = lookUp.apply(key);
            found.add(next);
            things += Math.max(1, next.size());
            if (things >= MAX_THINGS || System.nanoTime() - startNanos > MAX_NANOS) {
                break;
            }
        }
        return found;
    }
}
