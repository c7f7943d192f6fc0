package io.millrace.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.DiskFile;
import io.millrace.store.disk.FileHeader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Properties;

/**
 * What a backup's folder says of itself. Beside this file, which is written last, it holds one checkpoint's table and segments.
 *
 * @param batch the journal index of that checkpoint
 * @param time all that was confirmed before it is in the backup
 */
public record Backup(long batch, Instant time) {
    static final String FILE = "backup.properties";
    static final String SEGMENTS = "segments";

    private static final int FORMAT_VERSION = 1;

    /** Whether a backup was at least begun there. */
    public static boolean isIn(Path folder) {
        return Files.exists(folder.resolve(FILE)) || Files.isDirectory(folder.resolve(SEGMENTS));
    }

    static Backup read(Path folder) {
        Path file = folder.resolve(FILE);
        if (!Files.exists(file)) {
            throw new IllegalStateException(
                    isIn(folder)
                            ? "the backup in " + folder + " was never finished"
                            : "there is no backup in " + folder);
        }
        Properties fields = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            fields.load(in);
            FileHeader.checkVersion(file.toString(), Long.parseLong(fields.getProperty("format")), FORMAT_VERSION);
            return new Backup(
                    Long.parseLong(fields.getProperty("batch")), Instant.parse(fields.getProperty("time", "")));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + file + ": " + e, e);
        } catch (IllegalArgumentException | DateTimeParseException e) {
            throw new DamageException(file + " is damaged: it must give a format, a batch and a time");
        }
    }

    void write(Disk disk) {
        try (DiskFile file = disk.create(FILE + ".new")) {
            file.write(0, UTF_8.encode("format=" + FORMAT_VERSION + "\nbatch=" + batch + "\ntime=" + time + "\n"));
            file.sync();
        }
        disk.rename(FILE + ".new", FILE);
        disk.syncFolder("");
    }
}
