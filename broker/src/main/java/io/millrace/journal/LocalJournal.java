package io.millrace.journal;

import io.millrace.store.disk.DamageException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The journal of a lone node: a batch is committed once it is written and synced, before {@link #propose} returns. */
public final class LocalJournal implements Journal {
    private final JournalFiles files;
    private final Role role;

    /** The last proposal until it is read, which spares reading it back from its file. */
    private @Nullable ByteBuffer unread;

    /**
     * Finds the end of the journal that goes on from a checkpoint.
     *
     * @throws DamageException if a batch that had been synced cannot be read
     */
    public LocalJournal(JournalFolder folder, int node, long checkpointIndex) {
        if (Pledges.areIn(folder.disk())) {
            throw new IllegalStateException(folder.disk().describe("") + " belongs to a member of a cluster; start it"
                    + " with --node-id and --cluster, or see 'millrace cluster recover --help'");
        }
        this.files = new JournalFiles(folder, checkpointIndex, checkpointIndex, entry -> {});
        long term = Math.max(1, files.termAt(files.lastIndex()));
        this.role = new Role(node, term, 1, Collections.unmodifiableSortedSet(new TreeSet<>(List.of(node))), true);
    }

    /** One whose batches count as committed once they are written. A power cut may take the last of them. */
    public static LocalJournal express(
            JournalFolder folder, int node, long checkpointIndex, Consumer<Throwable> onFailure) {
        LocalJournal journal = new LocalJournal(folder, node, checkpointIndex);
        journal.files.syncBehind(folder.background(), onFailure);
        return journal;
    }

    @Override
    public @Nullable ByteBuffer read(long index) {
        ByteBuffer batch = unread;
        if (batch != null && index == files.lastIndex()) {
            unread = null;
            return batch;
        }
        JournalEntry entry = files.read(index);
        return entry == null ? null : entry.batch();
    }

    @Override
    public void propose(ByteBuffer batch) {
        files.append(List.of(new JournalEntry(files.lastIndex() + 1, role.term(), JournalEntry.Kind.BATCH, batch)));
        unread = batch.duplicate();
    }

    @Override
    public void awaitSync() {
        files.awaitSync();
    }

    @Override
    public Role role() {
        return role;
    }

    @Override
    public void release(long checkpointIndex, long othersIndex) {
        files.dropBefore(checkpointIndex);
    }

    @Override
    public long neededCheckpoint() {
        return 0;
    }

    @Override
    public boolean hasPeers() {
        return false;
    }

    @Override
    public void send(int node, ByteBuffer message) {
        throw new IllegalStateException("a lone node has nobody to send to");
    }

    @Override
    public void handOver(int node) {
        throw new IllegalStateException("a lone node has nobody to hand over to");
    }

    @Override
    public void close() {
        try {
            files.awaitSync();
        } finally {
            files.close();
        }
    }
}
