package io.millrace.store;

import org.jspecify.annotations.Nullable;

/** The newest entries of a log, in memory: a ring of consecutive offsets in which released ones are holes. */
final class Tail {
    private @Nullable Entry[] slots = new Entry[2];
    private long first;
    private long end;
    private long weight;

    Tail(long first) {
        this.first = first;
        this.end = first;
    }

    long first() {
        return first;
    }

    long end() {
        return end;
    }

    long weight() {
        return weight;
    }

    boolean isEmpty() {
        return first == end;
    }

    void add(Entry entry, int entryWeight) {
        if (end - first == slots.length) {
            @Nullable Entry[] larger = new Entry[2 * slots.length];
            for (long offset = first; offset < end; offset++) {
                larger[(int) offset & (larger.length - 1)] = get(offset);
            }
            slots = larger;
        }
        slots[slot(end++)] = entry;
        weight += entryWeight;
    }

    @Nullable
    Entry get(long offset) {
        return offset >= first && offset < end ? slots[slot(offset)] : null;
    }

    /** Returns the weight that was freed. */
    int remove(long offset) {
        Entry entry = get(offset);
        if (entry == null) {
            return 0;
        }
        slots[slot(offset)] = null;
        while (first < end && slots[slot(first)] == null) {
            first++;
        }
        int freed = entry.message().weight();
        weight -= freed;
        return freed;
    }

    private int slot(long offset) {
        return (int) offset & (slots.length - 1);
    }
}
