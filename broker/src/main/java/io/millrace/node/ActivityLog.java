package io.millrace.node;

import io.millrace.message.Labels;
import io.millrace.store.activity.ActivityFiles;
import io.millrace.store.activity.ActivityLimits;
import io.millrace.store.activity.Event;
import io.millrace.store.activity.Happening;
import io.millrace.store.activity.Recorder;
import io.millrace.store.activity.Spot;
import io.millrace.store.disk.Disk;
import java.util.List;
import java.util.concurrent.Executor;

/** A replica's activity log: what the engine tells it, and its upkeep. The engine's thread calls it. */
final class ActivityLog implements AutoCloseable {
    private final ActivityFiles files;
    private final Recorder recorder;
    private final Executor background;
    private volatile boolean tidying;

    ActivityLog(Disk disk, ActivityLimits limits, long checkpointIndex, Executor background) {
        this.files = new ActivityFiles(disk, limits, checkpointIndex);
        this.recorder = limits.isOn() ? new Recorder(files, background) : Recorder.off();
        this.background = background;
    }

    Recorder recorder() {
        return recorder;
    }

    /** The files, with all that has happened so far, for another thread to search. */
    ActivityFiles flushed() {
        recorder.flush();
        return files;
    }

    /** On the thread that writes a checkpoint, before that is committed, since replay starts behind it. */
    void sync() {
        files.sync();
    }

    /** Adds an event that no replay would bring back. It is synced with the next checkpoint. */
    void note(Event event) {
        recorder.add(event);
        recorder.flush();
    }

    /** No replay brings this back either. */
    void fetched(Spot first, long count, String client, long nowMillis) {
        long timeMillis = Math.max(nowMillis, recorder.timeMillis());
        recorder.add(new Event(
                timeMillis,
                Happening.FETCHED,
                first.place().virtualHost(),
                client,
                "",
                List.of(first),
                count,
                null,
                Labels.NONE));
    }

    long dueMillis() {
        return tidying ? Long.MAX_VALUE : files.ageingMillis();
    }

    /** On a disk that is nearly full, messages count for more than their record. */
    void step(long nowMillis, boolean diskIsLow) {
        boolean givesWay = diskIsLow && files.hasClosedFiles();
        if (!tidying && (givesWay || nowMillis >= files.ageingMillis())) {
            tidying = true;
            background.execute(() -> {
                if (givesWay) {
                    files.dropOldest();
                }
                files.dropOld(nowMillis);
                tidying = false;
            });
        }
    }

    @Override
    public void close() {
        files.close();
    }
}
