package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/** A compressed set of longs that are not negative, as pages of 32-bit bitmaps. No page is empty. */
final class LongBitmap {
    private static final int PAGE_BITS = 30;
    private static final long PAGE_SIZE = 1L << PAGE_BITS;

    private final TreeMap<Long, RoaringBitmap> pages = new TreeMap<>();

    boolean contains(long value) {
        RoaringBitmap page = pages.get(value >>> PAGE_BITS);
        return page != null && page.contains(low(value));
    }

    void add(long value) {
        page(value >>> PAGE_BITS).add(low(value));
    }

    void addRange(long from, long to) {
        for (long start = from; start < to; start = (start | (PAGE_SIZE - 1)) + 1) {
            page(start >>> PAGE_BITS).add(low(start), Math.min(PAGE_SIZE, low(start) + to - start));
        }
    }

    boolean remove(long value) {
        RoaringBitmap page = pages.get(value >>> PAGE_BITS);
        if (page == null || !page.checkedRemove(low(value))) {
            return false;
        }
        if (page.isEmpty()) {
            pages.remove(value >>> PAGE_BITS);
        }
        return true;
    }

    void removeAll(LongBitmap others) {
        others.pages.forEach((number, other) -> page(number).andNot(other));
        pages.values().removeIf(RoaringBitmap::isEmpty);
    }

    /** The least value that is no less than the given one, or -1. */
    long ceiling(long value) {
        for (var page = pages.ceilingEntry(value >>> PAGE_BITS);
                page != null;
                page = pages.higherEntry(page.getKey())) {
            long base = page.getKey() << PAGE_BITS;
            long found = page.getValue().nextValue((int) Math.max(0, value - base));
            if (found >= 0) {
                return base + found;
            }
        }
        return -1;
    }

    long count(long from, long to) {
        long count = 0;
        for (var page :
                pages.subMap(from >>> PAGE_BITS, true, to >>> PAGE_BITS, true).entrySet()) {
            long base = page.getKey() << PAGE_BITS;
            count += page.getValue().rangeCardinality(Math.max(0, from - base), Math.min(PAGE_SIZE, to - base));
        }
        return count;
    }

    LongBitmap copy() {
        LongBitmap copy = new LongBitmap();
        pages.forEach((number, page) -> copy.pages.put(number, page.clone()));
        return copy;
    }

    void write(Encoder out) {
        out.number(pages.size());
        pages.forEach((number, page) -> {
            page.runOptimize();
            ByteBuffer bytes = ByteBuffer.allocate(page.serializedSizeInBytes());
            page.serialize(bytes);
            out.number(number).bytes(bytes.array());
        });
    }

    static LongBitmap read(Decoder in) {
        LongBitmap bitmap = new LongBitmap();
        for (int left = in.count(); left > 0; left--) {
            RoaringBitmap page = bitmap.page(in.number());
            try {
                page.deserialize(ByteBuffer.wrap(in.bytes()));
            } catch (IOException | RuntimeException e) {
                throw new MalformedException("a bitmap cannot be read: " + e);
            }
        }
        return bitmap;
    }

    private RoaringBitmap page(long number) {
        return pages.computeIfAbsent(number, absent -> new RoaringBitmap());
    }

    private static int low(long value) {
        return (int) (value & (PAGE_SIZE - 1));
    }
}
