package io.millrace.node;

import io.millrace.codec.MalformedException;
import io.millrace.journal.Journal;
import io.millrace.store.Import;
import io.millrace.store.Store;
import io.millrace.store.disk.DamageException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces this node's checkpoint with a peer's: for a node that is new, damaged, or further behind than the journal
 * reaches. An attempt that fails costs little, since the next one keeps the messages that are already here.
 */
final class CatchUp implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CatchUp.class);

    private static final long RESEND_MILLIS = 1_000;
    private static final long PATIENCE_MILLIS = 30_000;
    private static final long PAUSE_MILLIS = 250;
    private static final long ALONE_MILLIS = 2_000;

    /** One try, with one peer. While a task of it runs, only that task touches it. */
    private final class Attempt {
        private final long id = platform.random().nextLong();
        private final int source;
        private @Nullable Import transfer;
        private Import.@Nullable Next next;
        private @Nullable String failure;
        private long step;
        private long askedMillis;
        private long resendMillis;

        Attempt(int source) {
            this.source = source;
        }

        void advance(byte @Nullable [] answer) {
            resendMillis = 0;
            tasks.execute(() -> {
                if (transfer == null) {
                    transfer = new Import(platform.disk(), platform.tables(), sizes);
                }
                try {
                    next = transfer.advance(answer);
                } catch (DamageException | MalformedException e) {
                    failure = e.getMessage();
                }
            });
        }

        void close() {
            if (transfer != null) {
                transfer.close();
            }
        }
    }

    private final Platform platform;
    private final Store.Sizes sizes;
    private final Journal journal;
    private final Tasks tasks;
    private final long ownIndex;
    private @Nullable Attempt attempt;
    private int lastSource;
    private long startMillis;
    private long aloneSinceMillis = Long.MAX_VALUE;

    /** @param ownIndex of the checkpoint that is to be replaced; the journal before it may be gone */
    CatchUp(Platform platform, Store.Sizes sizes, Journal journal, Tasks tasks, long ownIndex) {
        this.platform = platform;
        this.sizes = sizes;
        this.journal = journal;
        this.tasks = tasks;
        this.ownIndex = ownIndex;
    }

    void onFetched(PeerMessage.Fetched fetched) {
        Attempt current = attempt;
        if (current != null && tasks.isIdle() && current.id == fetched.attempt() && current.step == fetched.step()) {
            current.step++;
            if (fetched.answer().length == 0) {
                current.failure = "it has stopped serving its checkpoint";
            } else {
                current.advance(fetched.answer());
            }
        }
    }

    /** Returns whether the new checkpoint is in place. Its timers rely on a step for each pulse. */
    boolean step(Roster roster, long nowMillis) {
        Attempt current = attempt;
        if (current == null) {
            start(roster.sources(), nowMillis);
        } else if (!tasks.isIdle()) {
            return false;
        } else if (current.failure != null) {
            giveUp(current, current.failure, nowMillis);
        } else if (current.next instanceof Import.Done done) {
            LOG.info("Took the checkpoint of node {}, at batch {}", current.source, done.index());
            return true;
        } else if (current.next instanceof Import.Ask ask) {
            ask(current, ask, roster, nowMillis);
        } else {
            current.advance(null);
        }
        return false;
    }

    /**
     * Whether the old checkpoint would do after all, and nobody has a better one. Nodes that were left behind together would
     * otherwise wait for each other, once the leader that they fetched from has lost its own.
     */
    boolean isInVain(Roster roster, long nowMillis) {
        boolean isAlone =
                attempt == null && roster.areAllFetching() && ownIndex > 0 && journal.neededCheckpoint() <= ownIndex;
        aloneSinceMillis = isAlone ? Math.min(aloneSinceMillis, nowMillis) : Long.MAX_VALUE;
        return nowMillis - ALONE_MILLIS >= aloneSinceMillis;
    }

    @Override
    public void close() {
        if (attempt != null) {
            attempt.close();
        }
        attempt = null;
    }

    /** The leader has enough to do, and a peer that has just failed us comes last. */
    private void start(List<Integer> sources, long nowMillis) {
        int leader = journal.role().leader();
        if (nowMillis >= startMillis && !sources.isEmpty()) {
            lastSource = Collections.min(
                    sources, Comparator.comparing(node -> node == lastSource ? 2 : node == leader ? 1 : 0));
            LOG.info("Fetching a checkpoint from node {}", lastSource);
            attempt = new Attempt(lastSource);
            attempt.advance(null);
        }
    }

    private void ask(Attempt current, Import.Ask ask, Roster roster, long nowMillis) {
        if (current.resendMillis == 0) {
            current.askedMillis = nowMillis;
        }
        long atLeast = Math.max(ownIndex, journal.neededCheckpoint());
        PeerMessage.Pulse pulse = roster.pulseOf(current.source);
        if (pulse == null || nowMillis - current.askedMillis > PATIENCE_MILLIS) {
            giveUp(current, "it does not answer", nowMillis);
        } else if (current.step == 0 && pulse.index() < atLeast && nowMillis - current.askedMillis > RESEND_MILLIS) {
            giveUp(current, "it is behind too", nowMillis);
        } else if (nowMillis >= current.resendMillis) {
            current.resendMillis = nowMillis + RESEND_MILLIS;
            journal.send(
                    current.source, new PeerMessage.Fetch(current.id, current.step, atLeast, ask.request()).encode());
        }
    }

    private void giveUp(Attempt current, String why, long nowMillis) {
        LOG.warn("Cannot take the checkpoint of node {}: {}", current.source, why);
        close();
        startMillis = nowMillis + PAUSE_MILLIS;
    }
}
