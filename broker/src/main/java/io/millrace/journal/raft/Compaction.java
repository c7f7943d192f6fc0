package io.millrace.journal.raft;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.error.RaftError;
import io.millrace.journal.Manifest;
import io.millrace.journal.Offer;
import io.millrace.journal.ReplicaLog;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Keeps JRaft's snapshots behind our checkpoints. Taking one lets JRaft free the log up to the one before, and installing
 * one makes it skip ahead, so each waits until a checkpoint covers it. All of it runs on the control thread.
 */
final class Compaction {
    private record Save(Manifest manifest, Closure done) {}

    /** A snapshot from the leader, and the two ways to answer it. */
    record Install(long term, Manifest manifest, Runnable accept, Runnable refuse) {}

    private final Node raft;
    private final ReplicaLog log;
    private final GroupEvents events;
    private final Executor control;
    private @Nullable Save save;
    private @Nullable Install install;
    private boolean saveIsRequested;
    private boolean closed;
    private long checkpointIndex;
    private long othersIndex;
    private volatile Offer offer = Offer.NONE;

    Compaction(Node raft, ReplicaLog log, GroupEvents events, Executor control) {
        this.raft = raft;
        this.log = log;
        this.events = events;
        this.control = control;
    }

    /** From any thread. */
    long neededCheckpoint() {
        return offer.neededCheckpoint(log);
    }

    void release(long checkpoint, long others) {
        checkpointIndex = checkpoint;
        othersIndex = others;
        if (install != null) {
            installIfCovered(install);
        } else if (save != null) {
            saveIfCovered(save);
        } else {
            requestSave();
        }
    }

    /** JRaft has chosen the index of the snapshot that was requested. */
    void onSave(Manifest manifest, Closure done) {
        save = new Save(manifest, done);
        if (closed || install != null) {
            abandonSave();
        } else {
            saveIfCovered(save);
        }
    }

    void onInstall(Install request) {
        if (install != null) {
            install.refuse().run();
        }
        install = request;
        abandonSave();
        Manifest manifest = request.manifest();
        if (log.termAt(manifest.index()) == manifest.term()) {
            log.commit(manifest.index(), manifest.term());
        } else {
            offer = new Offer(request.term(), manifest.index());
        }
        events.onSnapshotOffered();
        installIfCovered(request);
    }

    /** JRaft does not stop while a snapshot is being taken. */
    void close() {
        closed = true;
        abandonSave();
    }

    private void requestSave() {
        if (!saveIsRequested && !closed && log.committedIndex() > 0) {
            saveIsRequested = true;
            long before = log.manifest().index();
            raft.snapshot(status -> control.execute(() -> {
                saveIsRequested = false;
                if (status.isOk() && log.manifest().index() > before && install == null) {
                    requestSave();
                }
            }));
        }
    }

    private void saveIfCovered(Save pending) {
        long index = pending.manifest().index();
        if (Math.min(checkpointIndex, log.committedIndex()) >= index && (othersIndex >= index || log.isOverfull())) {
            if (events.attempt(() -> log.saveManifest(pending.manifest()))) {
                save = null;
                pending.done().run(Status.OK());
            }
        }
    }

    private void installIfCovered(Install pending) {
        if (checkpointIndex >= pending.manifest().index() && !closed) {
            install = null;
            pending.accept().run();
        }
    }

    private void abandonSave() {
        if (save != null) {
            save.done().run(new Status(RaftError.ECANCELED, "abandoned"));
            save = null;
        }
    }
}
