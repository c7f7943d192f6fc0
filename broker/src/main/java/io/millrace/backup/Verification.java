package io.millrace.backup;

import io.millrace.journal.StoppedJournal;
import io.millrace.store.StoreCheck;
import io.millrace.store.activity.ActivityCheck;
import io.millrace.store.disk.Findings;
import io.millrace.store.disk.UntouchedDisk;
import io.millrace.store.table.RocksTableFile;
import io.millrace.store.table.RocksTableFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads a backup, or the shard of a stopped server, against its checksums. It changes nothing. */
public final class Verification implements Findings {
    /**
     * The outcome.
     *
     * @param batch the last of the journal that the folder has; 0 if damage hides it
     * @param damage the first finding in each file
     */
    public record Report(long batch, long bytes, List<String> damage) {}

    private final Path folder;
    private final UntouchedDisk disk;
    private final Meter meter;
    private final long totalBytes;
    private final List<String> damage = new ArrayList<>();
    private long readBytes;
    private long checkpointIndex;

    private Verification(Path folder, Meter meter) {
        this.folder = folder;
        this.disk = new UntouchedDisk(folder);
        this.meter = meter;
        this.totalBytes = Folders.bytesIn(folder);
    }

    public static Report ofBackup(Path folder, Meter meter) {
        return ofCheckpoint(folder, Backup.read(folder), meter);
    }

    public static Report ofShard(Path folder, Meter meter) {
        Verification run = new Verification(folder, meter);
        // Without its checkpoint, a journal would seem damaged too.
        long lastIndex = run.checkStore() ? StoppedJournal.check(run.disk, run.checkpointIndex, run) : 0;
        ActivityCheck.run(run.disk, run.checkpointIndex, run);
        return new Report(lastIndex, run.totalBytes, run.damage);
    }

    static Report ofCheckpoint(Path folder, Backup expected, Meter meter) {
        Verification run = new Verification(folder, meter);
        if (run.checkStore() && run.checkpointIndex != expected.batch()) {
            run.onDamage("the table in " + folder + " is at batch " + run.checkpointIndex + ", but " + Backup.FILE
                    + " says " + expected.batch());
        }
        return new Report(run.checkpointIndex, run.totalBytes, run.damage);
    }

    @Override
    public void onDamage(String finding) {
        damage.add(finding);
    }

    @Override
    public void onRead(long bytes) {
        readBytes += bytes;
        meter.show("Checked", readBytes, readBytes, totalBytes);
    }

    /** Returns whether the table is sound, without which nothing says what the other files should hold. */
    private boolean checkStore() {
        return check(() -> {
            try (RocksTableFile table = RocksTableFolder.inspect(folder)) {
                if (table != null) {
                    table.verify();
                    checkpointIndex = StoreCheck.run(disk, table, this);
                }
            }
        });
    }
}
