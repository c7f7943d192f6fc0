package io.millrace.journal;

import static java.util.Objects.requireNonNull;

import io.millrace.store.disk.DamageException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the chain of entries among a journal's files, and tells a torn end from damage. */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    private final Chain chain = new Chain();
    private final TreeMap<Long, JournalFile> filesByFirstIndex = new TreeMap<>();
    private final List<JournalFile> unplaced = new ArrayList<>();
    private final long coveredIndex;

    /** @param coveredIndex a checkpoint covers the entries up to here, whose content is therefore not read */
    Recovery(List<JournalFile> files, long coveredIndex) {
        this.coveredIndex = coveredIndex;
        for (JournalFile file : files) {
            // What recovery is about to see must not change with a later power cut.
            file.sync();
            BatchHeader first = file.headerAt(JournalFile.FIRST_BATCH_POSITION);
            if (first != null && first.kind() == JournalEntry.Kind.ANCHOR && first.index() > coveredIndex) {
                // The journal was about to start afresh from it.
                file.erase(JournalFile.FIRST_BATCH_POSITION);
                first = null;
            }
            if (first == null) {
                unplaced.add(file);
            } else {
                filesByFirstIndex.put(first.index(), file);
            }
        }
    }

    /**
     * Walks to the end, and shows the visitor each entry that is not covered.
     *
     * @param reachedIndex the journal is known to have come this far
     * @param folder how to name the journal in an error
     * @throws DamageException if an entry that had been synced cannot be read
     */
    Chain walk(long reachedIndex, String folder, Consumer<JournalEntry> visitor) {
        Long start = filesByFirstIndex.floorKey(Math.max(coveredIndex, 1));
        long next = start == null ? 1 : start;
        String where = folder;
        List<Chain.Place> leftovers = new ArrayList<>();
        if (start != null) {
            Chain.Place place =
                    new Chain.Place(requireNonNull(filesByFirstIndex.get(start)), JournalFile.FIRST_BATCH_POSITION);
            while (take(place, next, visitor)) {
                JournalFile following = filesByFirstIndex.get(++next);
                place = following == null
                        ? requireNonNull(chain.end())
                        : new Chain.Place(following, JournalFile.FIRST_BATCH_POSITION);
            }
            where = describe(place);
            leftovers.addAll(leftoversFrom(place, next, where));
        }
        // These first, so that a file whose first batch is damaged is the one that is named.
        for (JournalFile file : unplaced) {
            Chain.Place first = new Chain.Place(file, JournalFile.FIRST_BATCH_POSITION);
            leftovers.addAll(leftoversFrom(first, next, describe(first)));
        }
        if (next <= reachedIndex || filesByFirstIndex.higherKey(next) != null) {
            throw unreadable(next, where);
        }
        if (!leftovers.isEmpty()) {
            LOG.warn("The journal's last write, in {}, is incomplete, as after a power cut, and does not count", where);
        }
        // Left there, they could join the chain later, or seem to vouch for an entry that was cut off.
        leftovers.forEach(place -> place.file().erase(place.position()));
        return chain;
    }

    private boolean take(Chain.Place place, long index, Consumer<JournalEntry> visitor) {
        BatchHeader header = place.file().headerAt(place.position());
        BatchHeader last = chain.last();
        if (header == null || header.index() != index || (last != null && header.previous() != last.checksum())) {
            return false;
        }
        if (index > coveredIndex) {
            JournalEntry entry = place.file().entryAt(place.position(), header);
            if (entry == null) {
                return false;
            }
            visitor.accept(entry);
        }
        chain.add(place.file(), place.position(), header);
        return true;
    }

    /** Finds the rest of a write whose entry at this index is unreadable, and throws if that write had been synced. */
    private static List<Chain.Place> leftoversFrom(Chain.Place start, long index, String where) {
        SortedMap<Long, BatchHeader> later = start.file().headersFrom(start.position(), index);
        if (later.values().stream().anyMatch(header -> header.syncedIndex() >= index)) {
            throw unreadable(index, where);
        }
        return later.keySet().stream()
                .map(position -> new Chain.Place(start.file(), position))
                .toList();
    }

    static String describe(Chain.Place place) {
        return place.file().name() + " at byte " + place.position();
    }

    static DamageException unreadable(long index, String where) {
        return new DamageException(
                "the journal is damaged: batch " + index + " had been synced, but cannot be read from " + where);
    }
}
