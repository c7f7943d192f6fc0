package io.millrace.backup;

import io.millrace.store.Import;
import io.millrace.store.Store;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.LocalDisk;
import io.millrace.store.table.RocksTableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;

/** Fills a folder as a node that catches up would fill its own, and so checks each message that it is sent. */
public final class BackupWriter {
    private static final Store.Sizes SIZES = new Store.Sizes(1 << 20, 8 << 20);

    /** A checkpoint that a server holds. */
    public interface Source {
        byte[] answer(byte[] request) throws InterruptedException;
    }

    private final Path folder;

    /** Refuses a folder that has anything in it. */
    public BackupWriter(Path folder) {
        this.folder = folder;
        if (!Folders.filesIn(folder).isEmpty()) {
            throw new IllegalStateException(folder + " is not empty; each backup needs a folder of its own");
        }
    }

    /** Returns its size in bytes, once it is durable. */
    public long write(Source source, Instant time, Meter meter) throws InterruptedException {
        try {
            Folders.createPrivate(folder);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot create " + folder + ": " + e, e);
        }
        Disk disk = new LocalDisk(folder);
        try (Import transfer = new Import(disk, new RocksTableFolder(folder), SIZES)) {
            long bytes = 0;
            long entries = 0;
            Import.Next next = transfer.advance(null);
            while (!(next instanceof Import.Done)) {
                byte[] answer = next instanceof Import.Ask ask ? source.answer(ask.request()) : null;
                bytes += answer == null ? 0 : answer.length;
                next = transfer.advance(answer);
                entries = Math.max(entries, transfer.missingEntries());
                meter.show("Copied", bytes, entries - transfer.missingEntries(), entries);
            }
            new Backup(((Import.Done) next).index(), time).write(disk);
        }
        return Folders.bytesIn(folder);
    }
}
