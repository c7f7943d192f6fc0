package io.millrace.node;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.Engine;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Submission;
import io.millrace.engine.effect.EffectSink;
import io.millrace.journal.Journal;
import io.millrace.journal.LocalJournal;
import io.millrace.store.Store;
import io.millrace.store.disk.Disk;
import io.millrace.store.table.TableFile;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One journal with its engine and its store, all in one folder. */
final class Shard implements AutoCloseable {
    private static final int ENCODER_BYTES = 64 << 10;

    private final Disk disk;
    private final Executor background;
    private final Store store;
    private final Engine engine;
    private final Journal journal;
    private final Checkpointer checkpointer;
    private final Encoder encoder = new Encoder(ENCODER_BYTES);

    /** The batch being proposed, which need not be decoded when it comes back. */
    private @Nullable Batch proposed;

    /** Recovers: reads the last checkpoint, and applies the journal after it. */
    Shard(Platform platform, NodeSettings settings, EffectSink sink, Executor background, Runnable wake) {
        Budgets budgets = settings.budgets();
        this.disk = platform.disk();
        this.background = background;
        TableFile table = platform.table().get();
        Journal opened = null;
        try {
            this.store = new Store(disk, table, budgets.store());
            this.engine = new Engine(store, sink, settings.skippedCommands());
            opened = new LocalJournal(disk, store.checkpointIndex(), budgets.journal(), background, platform.random());
            this.journal = opened;
            this.checkpointer = new Checkpointer(store, journal, budgets, platform.time(), background, wake);
            store.deleteStrayFiles();
            journal.start(store.checkpointIndex(), this::apply);
        } catch (RuntimeException e) {
            if (opened != null) {
                opened.close();
            }
            table.close();
            throw e;
        }
    }

    Engine engine() {
        return engine;
    }

    Checkpointer checkpointer() {
        return checkpointer;
    }

    /** @param weight about how many bytes the submissions take, or more */
    void propose(long timeMillis, List<Submission> submissions, long weight) {
        boolean oversized = weight > 64L * ENCODER_BYTES;
        Encoder out = oversized ? new Encoder((int) weight) : encoder;
        out.clear();
        proposed = new Batch(timeMillis, engine.appliedIndex(), engine.digest(), submissions);
        proposed.write(out);
        journal.propose(out.view());
        proposed = null;
    }

    long unsavedBytes() {
        return store.unsavedBytes();
    }

    boolean hasFilesToDelete() {
        return store.hasFilesToDelete();
    }

    void deleteUnneededFiles() {
        store.takeFilesToDelete().forEach(path -> background.execute(() -> disk.delete(path)));
    }

    @Override
    public void close() {
        journal.close();
        store.close();
    }

    private void apply(long index, ByteBuffer bytes) {
        Batch batch = proposed != null ? proposed : Batch.read(new Decoder(bytes));
        engine.apply(index, batch);
        checkpointer.noteBatch(index, bytes.remaining(), batch.timeMillis());
        if (proposed == null) {
            checkpointer.checkpointIfMemoryIsFull();
        }
    }
}
