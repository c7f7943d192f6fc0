package io.millrace.journal;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/** Where the entries of a journal lie, each following from the one before. Any thread may call. */
final class Chain {
    record Place(JournalFile file, long position) {}

    private record Part(JournalFile file, IntArrayList positions) {}

    private final TreeMap<Long, Part> partsByFirstIndex = new TreeMap<>();
    private final TreeMap<Long, Long> termsByFirstIndex = new TreeMap<>();
    private @Nullable BatchHeader last;

    synchronized void add(JournalFile file, long position, BatchHeader header) {
        if (position == JournalFile.FIRST_BATCH_POSITION) {
            partsByFirstIndex.put(header.index(), new Part(file, new IntArrayList()));
        }
        partsByFirstIndex.lastEntry().getValue().positions().addInt((int) position);
        if (last == null || last.term() != header.term()) {
            termsByFirstIndex.put(header.index(), header.term());
        }
        last = header;
    }

    /** Forgets the last entry, and returns where it lay. */
    synchronized Place removeLast(@Nullable BatchHeader before) {
        long index = lastIndex();
        Place place = requireNonNull(placeOf(index));
        IntArrayList positions = partsByFirstIndex.lastEntry().getValue().positions();
        positions.removeAt(positions.size() - 1);
        partsByFirstIndex.remove(index);
        termsByFirstIndex.remove(index);
        last = before;
        return place;
    }

    /** Forgets the files whose entries all come before an index, and returns them. */
    synchronized List<JournalFile> removeBefore(long index) {
        Long kept = partsByFirstIndex.floorKey(index);
        if (kept == null) {
            return List.of();
        }
        SortedMap<Long, Part> earlier = partsByFirstIndex.headMap(kept);
        List<JournalFile> files = earlier.values().stream().map(Part::file).toList();
        earlier.clear();
        termsByFirstIndex.headMap(termsByFirstIndex.floorKey(kept)).clear();
        return files;
    }

    synchronized @Nullable BatchHeader last() {
        return last;
    }

    synchronized long firstIndex() {
        return last == null ? 1 : partsByFirstIndex.firstKey();
    }

    synchronized long lastIndex() {
        return last == null ? 0 : last.index();
    }

    /** Where the next entry would go, or null while there is no file. */
    synchronized @Nullable Place end() {
        if (last == null) {
            return null;
        }
        Place place = requireNonNull(placeOf(last.index()));
        return new Place(place.file(), place.position() + BatchHeader.footprint(last.length()));
    }

    synchronized @Nullable Place placeOf(long index) {
        Map.Entry<Long, Part> part = partsByFirstIndex.floorEntry(index);
        if (part == null || index - part.getKey() >= part.getValue().positions().size()) {
            return null;
        }
        return new Place(part.getValue().file(), part.getValue().positions().getInt((int) (index - part.getKey())));
    }

    /** Returns 0 if there is no such entry. */
    synchronized long termAt(long index) {
        return placeOf(index) == null ? 0 : termsByFirstIndex.floorEntry(index).getValue();
    }

    synchronized List<JournalFile> files() {
        return partsByFirstIndex.values().stream().map(Part::file).toList();
    }
}
