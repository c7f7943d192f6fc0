package io.millrace.node;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.effect.EffectSink;
import io.millrace.journal.Journal;
import io.millrace.store.disk.DamageException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One journal with its state, all in one folder. In a cluster the state can be given up and fetched again from a peer,
 * while the journal goes on.
 */
final class Shard implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Shard.class);

    private final Platform platform;
    private final NodeSettings settings;
    private final EffectSink sink;
    private final Supplier<Tasks> newTasks;
    private final Journal journal;

    // At most one of these three is set.
    private @Nullable Replica replica;
    private @Nullable Replica discarded;
    private @Nullable CatchUp catchUp;

    /** Its own checkpoint is not to be opened again. */
    private boolean isDamaged;

    private long releasedIndex = -1;

    Shard(
            Platform platform,
            NodeSettings settings,
            EffectSink sink,
            Supplier<Tasks> newTasks,
            Journal.Listener listener) {
        this.platform = platform;
        this.settings = settings;
        this.sink = sink;
        this.newTasks = newTasks;
        DamageException damage = null;
        try {
            replica = new Replica(
                    platform, settings, sink, newTasks.get(), () -> journal().awaitSync());
        } catch (DamageException e) {
            damage = e;
        }
        try {
            this.journal = platform.journal()
                    .open(
                            replica == null ? 0 : replica.checkpointIndex(),
                            settings.budgets().journal(),
                            listener);
        } catch (RuntimeException e) {
            closeState();
            // Without its checkpoint, a lone node's journal seems damaged too.
            throw damage != null && e instanceof DamageException ? damage : e;
        }
        try {
            resume(damage);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    Journal journal() {
        return journal;
    }

    /** Null while the state is being replaced. */
    @Nullable
    Replica replica() {
        return replica;
    }

    /** Whether the journal goes on from further than the state has come. */
    boolean isLeftBehind() {
        return replica != null && replica.engine().appliedIndex() < journal.neededCheckpoint();
    }

    /** Gives the state up for a peer's. Nothing may use it afterwards. */
    void replaceState() {
        discarded = replica;
        replica = null;
    }

    /** Only for a journal that has peers. */
    void repair(DamageException damage) {
        isDamaged = true;
        LOG.warn("Repairing this node from the others: {}", damage.getMessage());
        if (replica != null) {
            replaceState();
        } else if (discarded == null && catchUp == null) {
            // It was met while a checkpoint was being opened.
            catchUp = new CatchUp(platform, settings.budgets().store(), journal, newTasks.get(), 0);
        }
    }

    void onMessage(int node, PeerMessage message) {
        if (message instanceof PeerMessage.Fetch fetch
                && (replica == null || !replica.exports().onFetch(node, fetch))) {
            journal.send(node, new PeerMessage.Fetched(fetch.attempt(), fetch.step(), new byte[0]).encode());
        } else if (message instanceof PeerMessage.Fetched fetched && catchUp != null) {
            catchUp.onFetched(fetched);
        }
    }

    /** Does a slice of the work on checkpoints, this node's or a peer's, and returns whether there was any. */
    boolean step(Roster roster, DiskWatch disk, long nowMillis) {
        if (replica != null) {
            return stepReplica(replica, roster, disk, nowMillis);
        }
        if (discarded != null) {
            if (!discarded.isIdle()) {
                return false;
            }

            long ownIndex = discarded.checkpointIndex();
            closeState();
            catchUp = new CatchUp(platform, settings.budgets().store(), journal, newTasks.get(), ownIndex);
            return true;
        }
        if (!isDamaged && requireNonNull(catchUp).isInVain(roster, nowMillis)) {
            LOG.info("No other node has a checkpoint to give, so this one goes on from its own");
            closeState();
            platform.tables().discardIncoming();
        } else if (requireNonNull(catchUp).step(roster, nowMillis)) {
            closeState();
            isDamaged = false;
        } else {
            return false;
        }
        replica = new Replica(
                platform, settings, sink, newTasks.get(), () -> journal().awaitSync());
        replica.deleteStrayFiles();
        releasedIndex = -1;
        return true;
    }

    /** No background task may be running. */
    @Override
    public void close() {
        journal.close();
        closeState();
    }

    private void resume(@Nullable DamageException damage) {
        if (damage != null && !journal.hasPeers()) {
            throw damage;
        } else if (damage != null) {
            repair(damage);
        } else if (journal.hasPeers() && (platform.tables().hasIncoming() || isLeftBehind())) {
            // The segments that the table does not name may be worth having.
            replaceState();
        } else {
            platform.tables().discardIncoming();
            requireNonNull(replica).deleteStrayFiles();
        }
    }

    private boolean stepReplica(Replica state, Roster roster, DiskWatch disk, long nowMillis) {
        boolean worked = state.checkpointer().step(nowMillis, disk.freeBytes());
        if (worked && state.hasFilesToDelete()) {
            state.deleteUnneededFiles();
        }
        worked |= state.compactor().step(nowMillis);
        if (state.checkpointIndex() != releasedIndex) {
            releasedIndex = state.checkpointIndex();
            // A short disk keeps nothing for those who are away.
            journal.release(releasedIndex, disk.isLow() ? Long.MAX_VALUE : roster.othersIndex());
        }
        state.activity().step(nowMillis, disk.isCritical());
        if (disk.isCritical()) {
            state.exports().endAll();
        }
        state.exports().step(journal, roster, nowMillis);
        state.backups().step(nowMillis, disk.isCritical());
        return worked;
    }

    private void closeState() {
        if (replica != null) {
            replica.close();
        } else if (discarded != null) {
            discarded.close();
        } else if (catchUp != null) {
            catchUp.close();
        }
        replica = null;
        discarded = null;
        catchUp = null;
    }
}
