package io.millrace.journal;

import io.millrace.sim.FakeDisk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds the entries in a journal's files, without the help of recovery. */
public final class JournalMap {
    private record Found(BatchHeader header, JournalTap.Place place) {}

    private JournalMap() {}

    /** The entries, by index, that a later one up to an index says were synced. Damage to any other may pass for a torn write. */
    public static List<JournalTap.Place> vouchedFor(FakeDisk disk, long lastWitness) {
        List<Found> entries = new ArrayList<>();
        for (String name : disk.list(JournalFile.FOLDER)) {
            String path = JournalFile.FOLDER + "/" + name;
            if (name.endsWith(JournalFile.SUFFIX)) {
                try (JournalFile file = new JournalFile(disk, path)) {
                    file.headersFrom(JournalFile.FIRST_BATCH_POSITION, 1)
                            .forEach((at, header) -> entries.add(new Found(
                                    header, new JournalTap.Place(path, at, at + BatchHeader.BYTES + header.length()))));
                }
            }
        }
        long synced = entries.stream()
                .map(Found::header)
                .filter(header -> header.index() <= lastWitness && header.kind() != JournalEntry.Kind.ANCHOR)
                .mapToLong(BatchHeader::syncedIndex)
                .max()
                .orElse(0);
        return entries.stream()
                .filter(entry -> entry.header().index() <= synced)
                .sorted(Comparator.comparingLong(entry -> entry.header().index()))
                .map(Found::place)
                .toList();
    }
}
