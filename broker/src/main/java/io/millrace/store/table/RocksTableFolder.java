package io.millrace.store.table;

import io.millrace.store.disk.Disk;
import io.millrace.store.disk.LocalDisk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A shard's tables as folders of RocksDB. A rename decides each change, and the next call finishes what a crash cut. */
public final class RocksTableFolder implements TableFolder {
    private static final String CURRENT = "table";
    private static final String INCOMING = "table.incoming";

    /** The incoming table, from the moment at which it counts until it has the current one's name. */
    private static final String PROMOTED = "table.promoted";

    private final Path shardFolder;
    private final Disk disk;

    public RocksTableFolder(Path shardFolder) {
        this.shardFolder = shardFolder;
        this.disk = new LocalDisk(shardFolder);
    }

    /** The table that {@link #open} would give, to read only; null if there is none yet. */
    public static @Nullable RocksTableFile inspect(Path shardFolder) {
        return Stream.of(PROMOTED, CURRENT)
                .map(shardFolder::resolve)
                .filter(Files::exists)
                .findFirst()
                .map(RocksTableFile::readOnly)
                .orElse(null);
    }

    @Override
    public TableFile open() {
        settle();
        return new RocksTableFile(shardFolder.resolve(CURRENT));
    }

    @Override
    public boolean hasIncoming() {
        settle();
        return exists(INCOMING);
    }

    @Override
    public TableFile openIncoming() {
        settle();
        makeEmpty(INCOMING);
        return new RocksTableFile(shardFolder.resolve(INCOMING));
    }

    @Override
    public void promoteIncoming() {
        rename(INCOMING, PROMOTED);
        settle();
    }

    @Override
    public void discardIncoming() {
        remove(INCOMING);
    }

    private void settle() {
        if (exists(PROMOTED)) {
            remove(CURRENT);
            rename(PROMOTED, CURRENT);
        }
    }

    private boolean exists(String folder) {
        return Files.exists(shardFolder.resolve(folder));
    }

    private void rename(String from, String to) {
        disk.rename(from, to);
        disk.syncFolder("");
    }

    private void makeEmpty(String folder) {
        disk.list(folder).forEach(name -> disk.delete(folder + "/" + name));
    }

    private void remove(String folder) {
        if (exists(folder)) {
            makeEmpty(folder);
            disk.delete(folder);
            disk.syncFolder("");
        }
    }
}
