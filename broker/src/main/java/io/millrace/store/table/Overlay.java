package io.millrace.store.table;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The changes of one checkpoint interval, over the rows that were there before. */
final class Overlay implements SortedRows {
    private static final int ENTRY_OVERHEAD_BYTES = 112;

    /** @param shadows whether the key may also stand below, so that deleting it needs a marker */
    private record Slot(byte @Nullable [] value, boolean shadows) {
        int bytes() {
            return value == null ? 0 : value.length;
        }
    }

    private final TreeMap<byte[], Slot> slots = new TreeMap<>(Keys.ORDER);
    private final TreeMap<byte[], byte[]> dropped = new TreeMap<>(Keys.ORDER);
    private SortedRows below;
    private long valueBytes;

    Overlay(SortedRows below) {
        this.below = below;
    }

    void restOn(SortedRows rows) {
        below = rows;
    }

    void insert(byte[] key, byte[] value) {
        slots.compute(key, (same, old) -> replace(old, new Slot(value, old != null && old.shadows())));
    }

    void put(byte[] key, byte[] value) {
        slots.compute(key, (same, old) -> replace(old, new Slot(value, true)));
    }

    void delete(byte[] key) {
        slots.compute(key, (same, old) -> replace(old, old != null && !old.shadows() ? null : new Slot(null, true)));
    }

    void drop(byte[] from, byte[] to) {
        SortedMap<byte[], Slot> range = slots.subMap(from, to);
        valueBytes -= range.values().stream().mapToLong(Slot::bytes).sum();
        range.clear();
        dropped.put(from, to);
    }

    long weight() {
        return (long) ENTRY_OVERHEAD_BYTES * (slots.size() + dropped.size()) + valueBytes;
    }

    List<TableFile.Range> droppedRanges() {
        return dropped.entrySet().stream()
                .map(range -> new TableFile.Range(range.getKey(), range.getValue()))
                .toList();
    }

    List<TableFile.Change> changes() {
        return slots.entrySet().stream()
                .map(slot -> new TableFile.Change(slot.getKey(), slot.getValue().value()))
                .toList();
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        Slot slot = slots.get(key);
        if (slot != null) {
            return slot.value();
        }
        return endOfDropped(key) == null ? below.get(key) : null;
    }

    @Override
    public List<Row> scan(byte[] from, byte[] to, int limit) {
        List<Row> rows = new ArrayList<>();
        byte[] next = from;
        int pageSize = limit;
        while (rows.size() < limit && Keys.ORDER.compare(next, to) < 0) {
            List<Row> page = below.scan(next, to, pageSize);
            byte[] pageEnd = page.size() < pageSize ? to : endOfPage(page, to);
            merge(page, slots.subMap(next, pageEnd), rows, limit);
            next = pageEnd;
            pageSize = Math.max(pageSize, Math.min(4 * pageSize, 1024));
        }
        return rows;
    }

    private @Nullable Slot replace(@Nullable Slot old, @Nullable Slot next) {
        valueBytes += (next == null ? 0 : next.bytes()) - (old == null ? 0 : old.bytes());
        return next;
    }

    /** A page that ends within a dropped range stands for the rest of that range too. */
    private byte[] endOfPage(List<Row> page, byte[] to) {
        byte[] last = page.get(page.size() - 1).key();
        byte[] end = endOfDropped(last);
        return end == null ? Keys.after(last) : Keys.ORDER.compare(end, to) < 0 ? end : to;
    }

    private void merge(List<Row> page, SortedMap<byte[], Slot> own, List<Row> rows, int limit) {
        Iterator<Row> older = page.stream()
                .filter(row -> !slots.containsKey(row.key()) && endOfDropped(row.key()) == null)
                .iterator();
        Row waiting = older.hasNext() ? older.next() : null;
        for (Map.Entry<byte[], Slot> slot : own.entrySet()) {
            while (waiting != null && rows.size() < limit && Keys.ORDER.compare(waiting.key(), slot.getKey()) < 0) {
                rows.add(waiting);
                waiting = older.hasNext() ? older.next() : null;
            }
            if (rows.size() == limit) {
                return;
            }
            byte[] value = slot.getValue().value();
            if (value != null) {
                rows.add(new Row(slot.getKey(), value));
            }
        }
        while (waiting != null && rows.size() < limit) {
            rows.add(waiting);
            waiting = older.hasNext() ? older.next() : null;
        }
    }

    private byte @Nullable [] endOfDropped(byte[] key) {
        Map.Entry<byte[], byte[]> range = dropped.floorEntry(key);
        return range != null && Keys.ORDER.compare(key, range.getValue()) < 0 ? range.getValue() : null;
    }
}
