package io.millrace.server;

import io.millrace.backup.Backup;
import io.millrace.backup.Meter;
import io.millrace.backup.Restoration;
import io.millrace.backup.Verification;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Holds the lock that keeps a second server out of a data folder. The system releases it when the process dies. */
final class DataFolder implements AutoCloseable {
    private final Path root;
    private final FileChannel lockFile;

    DataFolder(Path root) {
        this.root = root;
        if (Backup.isIn(root)) {
            throw new IllegalStateException(
                    root + " is a backup, and not a data folder; see 'millrace restore --help'");
        }
        try {
            Files.createDirectories(root);
            this.lockFile = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write to the data folder " + root + ": " + reason(e), e);
        }
        if (!lock()) {
            close();
            throw new IllegalStateException("the data folder " + root + " is in use by another Millrace server");
        }
    }

    /** Checks a folder that no server has open. One that cannot be locked, as on a read-only disk, is taken to be so. */
    static Verification.Report verify(Path root, Meter meter) {
        if (!Files.isDirectory(shardOf(root))) {
            throw new IllegalStateException(root + " is neither a data folder nor a backup");
        }
        DataFolder locked = Files.isWritable(root.resolve("lock")) ? new DataFolder(root) : null;
        try (locked) {
            return Verification.ofShard(shardOf(root), meter);
        }
    }

    Path shard() {
        if (Files.exists(root.resolve(Restoration.UNFINISHED))) {
            throw new IllegalStateException("a restore into " + root + " was cut short; run it again");
        }
        return shardOf(root);
    }

    Backup restore(Path from, Meter meter) {
        return Restoration.run(from, root, shardOf(root), meter);
    }

    @Override
    public void close() {
        try {
            lockFile.close();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot unlock the data folder " + root + ": " + reason(e), e);
        }
    }

    private static Path shardOf(Path root) {
        return root.resolve("shards").resolve("0");
    }

    private boolean lock() {
        try {
            return lockFile.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        } catch (IOException e) {
            close();
            throw new UncheckedIOException("cannot lock the data folder " + root + ": " + reason(e), e);
        }
    }

    /** For these two the JDK's message is only the path. */
    private static String reason(IOException e) {
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        return e instanceof FileAlreadyExistsException ? e.getMessage() + " is not a folder" : e.toString();
    }
}
