package io.millrace.journal;

import io.millrace.journal.peer.Identity;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.Findings;
import io.millrace.store.disk.UntouchedDisk;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Work on the journal of a folder that no server has open. */
public final class StoppedJournal {
    private StoppedJournal() {}

    /** Begins a lone node's journal after a checkpoint that came without one. */
    public static void beginAfter(JournalFolder folder, long checkpointIndex) {
        try (JournalFiles files = new JournalFiles(folder, 0, 0, entry -> {})) {
            files.anchorAt(checkpointIndex, 1);
        }
    }

    /** Reads all that the next start would, and returns the index of the last batch. */
    public static long check(UntouchedDisk disk, long checkpointIndex, Findings findings) {
        List<JournalFile> files = new ArrayList<>();
        AtomicLong lastIndex = new AtomicLong(checkpointIndex);
        try {
            boolean opened = true;
            for (String name : disk.list(JournalFile.FOLDER)) {
                if (name.endsWith(JournalFile.SUFFIX)) {
                    opened &= findings.check(() -> files.add(new JournalFile(disk, JournalFile.FOLDER + "/" + name)));
                }
            }
            if (opened) {
                findings.check(() -> walk(
                        disk, files, checkpointIndex, entry -> lastIndex.accumulateAndGet(entry.index(), Math::max)));
            }
            files.forEach(file -> findings.onRead(file.size()));
        } finally {
            files.forEach(JournalFile::close);
        }
        return lastIndex.get();
    }

    private static void walk(Disk disk, List<JournalFile> files, long checkpointIndex, Consumer<JournalEntry> visitor) {
        Identity owner = Pledges.ownerIn(disk);
        Pledges pledges = owner == null ? null : Pledges.load(disk, owner);
        if (pledges == null || pledges.reachedIndex() > 0) {
            new Recovery(
                            files,
                            pledges == null
                                    ? checkpointIndex
                                    : pledges.manifest().index())
                    .walk(
                            pledges == null ? checkpointIndex : pledges.reachedIndex(),
                            disk.describe(JournalFile.FOLDER),
                            visitor);
        }
    }
}
