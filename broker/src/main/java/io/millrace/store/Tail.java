package io.millrace.store;

import static java.util.Objects.requireNonNull;

import io.millrace.message.Placed;
import org.jspecify.annotations.Nullable;

/** The newest entries of a log, in memory: a ring in the order of their offsets, in which released ones are holes. */
final class Tail {
    private @Nullable Entry[] slots = new Entry[2];

    /** The offset of each slot. There is none as long as every entry takes one offset. */
    private long @Nullable [] offsets;

    private int head;
    private int count;
    private long first;
    private long end;

    Tail(long first) {
        this.first = first;
        this.end = first;
    }

    long first() {
        return first;
    }

    boolean isEmpty() {
        return count == 0;
    }

    void add(Entry entry) {
        if (count == slots.length || (offsets == null && entry.span() > 1)) {
            grow(offsets != null || entry.span() > 1);
        }
        if (offsets != null) {
            offsets[slot(count)] = end;
        }
        slots[slot(count++)] = entry;
        end += entry.span();
    }

    /** The entry that takes this offset. */
    @Nullable
    Entry get(long offset) {
        return offset >= first && offset < end ? slots[slot(position(offset))] : null;
    }

    @Nullable
    Placed find(long offset) {
        Entry entry = get(offset);
        return entry == null ? null : entry.at(offsetAt(position(offset)));
    }

    void forEach(Extent.Visitor visitor) {
        for (int position = 0; position < count; position++) {
            Entry entry = slots[slot(position)];
            if (entry != null) {
                visitor.visit(offsetAt(position), entry);
            }
        }
    }

    void remove(long offset, UnsavedMessages unsaved) {
        Entry entry = get(offset);
        if (entry == null) {
            return;
        }
        slots[slot(position(offset))] = null;
        while (count > 0 && slots[head] == null) {
            first = count == 1 ? end : offsetAt(1);
            head = slot(1);
            count--;
        }
        unsaved.remove(entry.message());
    }

    /** Removes the entries that end at or before this offset. */
    void removeBelow(long offset, UnsavedMessages unsaved) {
        while (count > 0 && first + requireNonNull(slots[head]).span() <= offset) {
            remove(first, unsaved);
        }
    }

    private void grow(boolean withOffsets) {
        @Nullable Entry[] larger = new Entry[2 * slots.length];
        long[] places = withOffsets ? new long[larger.length] : null;
        for (int position = 0; position < count; position++) {
            larger[position] = slots[slot(position)];
            if (places != null) {
                places[position] = offsetAt(position);
            }
        }
        slots = larger;
        offsets = places;
        head = 0;
    }

    private int position(long offset) {
        if (offsets == null) {
            return (int) (offset - first);
        }
        int low = 0;
        int high = count - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (offsetAt(middle) <= offset) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    private long offsetAt(int position) {
        return offsets == null ? first + position : offsets[slot(position)];
    }

    private int slot(int position) {
        return (head + position) & (slots.length - 1);
    }
}
