package io.millrace.node;

import io.millrace.engine.Engine;
import io.millrace.engine.command.Batch;
import io.millrace.engine.effect.EffectSink;
import io.millrace.store.Store;
import io.millrace.store.disk.Disk;
import io.millrace.store.table.TableFile;
import org.jspecify.annotations.Nullable;

/** A shard's state on this node: its store, its engine, and their work in the background. */
final class Replica implements AutoCloseable {
    private final Disk disk;
    private final Store store;
    private final ActivityLog activity;
    private final Engine engine;
    private final Tasks tasks;
    private final Checkpointer checkpointer;
    private final Compactor compactor;
    private final Exports exports;
    private final Backups backups;

    /**
     * Reads the last checkpoint.
     *
     * @param syncJournal runs before a checkpoint is written, which must never outlast the batches that it covers
     */
    Replica(Platform platform, NodeSettings settings, EffectSink sink, Tasks tasks, Runnable syncJournal) {
        this.disk = platform.disk();
        this.tasks = tasks;
        TableFile table = platform.tables().open();
        try {
            this.store = new Store(disk, table, settings.budgets().store());
            this.activity = new ActivityLog(disk, settings.activity(), store.checkpointIndex(), tasks);
            this.engine = new Engine(store, sink, settings.skippedCommands(), activity.recorder());
        } catch (RuntimeException e) {
            table.close();
            throw e;
        }
        this.checkpointer = new Checkpointer(
                store,
                settings.budgets(),
                platform.time(),
                activity.recorder(),
                write -> tasks.execute(() -> {
                    syncJournal.run();
                    activity.sync();
                    write.run();
                }));
        this.compactor = new Compactor(engine, checkpointer, settings.budgets(), tasks);
        this.exports = new Exports(store, checkpointer, tasks);
        this.backups = new Backups(store, checkpointer, tasks, platform.random());
    }

    Engine engine() {
        return engine;
    }

    Checkpointer checkpointer() {
        return checkpointer;
    }

    Compactor compactor() {
        return compactor;
    }

    ActivityLog activity() {
        return activity;
    }

    Exports exports() {
        return exports;
    }

    Backups backups() {
        return backups;
    }

    /** When its upkeep next has something to do, even if nothing happens. */
    long dueMillis() {
        return Math.min(
                Math.min(checkpointer.dueMillis(), backups.dueMillis()),
                Math.min(compactor.dueMillis(), activity.dueMillis()));
    }

    long checkpointIndex() {
        return store.checkpointIndex();
    }

    /**
     * Applies the next entry of the journal, and returns by how much it has grown the unsaved state.
     *
     * @param batch null if consensus has used the index for itself
     */
    long apply(@Nullable Batch batch, int bytes, long nowMillis) {
        long index = engine.appliedIndex() + 1;
        long unsavedBytes = store.unsavedBytes();
        if (batch == null) {
            engine.pass(index);
        } else {
            engine.apply(index, batch);
        }
        checkpointer.noteBatch(index, bytes, nowMillis);
        return store.unsavedBytes() - unsavedBytes;
    }

    /** Call it once the journal has shown that the table is current. */
    void deleteStrayFiles() {
        store.deleteStrayFiles();
    }

    boolean hasFilesToDelete() {
        return store.hasFilesToDelete();
    }

    void deleteUnneededFiles() {
        store.takeFilesToDelete().forEach(path -> tasks.execute(() -> disk.delete(path)));
    }

    /** Whether no background task of it is running. Only then may it be closed. */
    boolean isIdle() {
        return tasks.isIdle();
    }

    @Override
    public void close() {
        exports.close();
        backups.close();
        activity.close();
        store.close();
    }
}
