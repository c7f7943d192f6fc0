package io.millrace.backup;

import static java.util.Objects.requireNonNull;

import io.millrace.journal.Journal;
import io.millrace.journal.JournalFolder;
import io.millrace.journal.StoppedJournal;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.DiskFile;
import io.millrace.store.disk.LocalDisk;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.List;

/** Makes a lone node's shard from a backup. It is built and checked aside, and then takes its place by one rename. */
public final class Restoration {
    /** In the data folder. */
    public static final String UNFINISHED = "restoring";

    private Restoration() {}

    /** The caller holds the data folder's lock. */
    public static Backup run(Path from, Path data, Path shard, Meter meter) {
        Backup backup = Backup.read(from);
        if (!Folders.filesIn(shard).isEmpty()) {
            throw new IllegalStateException(
                    data
                            + " already holds a server's data, and nothing was changed; move it away, or name another folder with --data");
        }
        Path aside = data.resolve(UNFINISHED);
        Folders.delete(aside);
        try {
            Folders.createPrivate(aside);
            copy(from, aside, meter);
            List<String> damage =
                    Verification.ofCheckpoint(aside, backup, meter).damage();
            if (!damage.isEmpty()) {
                throw new IllegalStateException(
                        "nothing was restored, because " + damage.get(0).replace(aside.toString(), from.toString()));
            }
            Journal.Sizes sizes = new Journal.Sizes(1 << 20, 0, 0);
            StoppedJournal.beginAfter(
                    new JournalFolder(new LocalDisk(aside), sizes, noSpareFile -> {}, new SecureRandom()),
                    backup.batch());
            Folders.delete(shard);
            Disk shards = new LocalDisk(requireNonNull(shard.getParent()));
            Files.move(aside, shard, StandardCopyOption.ATOMIC_MOVE);
            shards.syncFolder("");
            new LocalDisk(data).syncFolder("");
            return backup;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot restore into " + data + ": " + e, e);
        } finally {
            Folders.delete(aside);
        }
    }

    private static void copy(Path from, Path to, Meter meter) throws IOException {
        Disk disk = new LocalDisk(to);
        long total = Folders.bytesIn(from);
        long copied = 0;
        for (String part : List.of("table", Backup.SEGMENTS)) {
            for (Path file : Folders.filesIn(from.resolve(part))) {
                String name = part + "/" + file.getFileName();
                Files.createDirectories(to.resolve(part));
                // From a stream, so that a read-only backup does not give read-only data.
                try (InputStream in = Files.newInputStream(file)) {
                    copied += Files.copy(in, to.resolve(name));
                }
                try (DiskFile copy = disk.open(name)) {
                    copy.sync();
                }
                meter.show("Copied", copied, copied, total);
            }
            if (Files.exists(to.resolve(part))) {
                disk.syncFolder(part);
            }
        }
        disk.syncFolder("");
    }
}
