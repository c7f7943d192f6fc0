package io.millrace.store;

import org.jspecify.annotations.Nullable;

/** The newest entries of a log, in memory: a ring of consecutive offsets in which released ones are holes. */
final class Tail {
    private @Nullable Entry[] slots = new Entry[2];
    private long first;
    private long end;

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

    boolean isEmpty() {
        return first == end;
    }

    void add(Entry entry) {
        if (end - first == slots.length) {
            @Nullable Entry[] larger = new Entry[2 * slots.length];
            for (long offset = first; offset < end; offset++) {
                larger[(int) offset & (larger.length - 1)] = get(offset);
            }
            slots = larger;
        }
        slots[slot(end++)] = entry;
    }

    @Nullable
    Entry get(long offset) {
        return offset >= first && offset < end ? slots[slot(offset)] : null;
    }

    void remove(long offset, UnsavedMessages unsaved) {
        Entry entry = get(offset);
        if (entry == null) {
            return;
        }
        slots[slot(offset)] = null;
        while (first < end && slots[slot(first)] == null) {
            first++;
        }
        unsaved.remove(entry.message());
    }

    private int slot(long offset) {
        return (int) offset & (slots.length - 1);
    }
}
