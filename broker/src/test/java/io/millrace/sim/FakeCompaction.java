package io.millrace.sim;

import io.millrace.journal.Manifest;
import io.millrace.journal.Membership;
import io.millrace.journal.Offer;
import io.millrace.journal.ReplicaLog;

/** Takes and installs snapshots as {@code Compaction} does: each waits until a checkpoint covers it. */
final class FakeCompaction {
    private final Cluster cluster;
    private final Seat seat;
    private final ReplicaLog log;
    private Manifest save;
    private Manifest install;
    private long installTerm;
    /** The last snapshot that a leader has offered and that has been dealt with. */
    private long installedIndex;

    private long freedIndex;
    private Offer offer = Offer.NONE;
    private long checkpointIndex;
    private long othersIndex;
    private boolean released;

    FakeCompaction(Cluster cluster, Seat seat) {
        this.cluster = cluster;
        this.seat = seat;
        this.log = seat.log();
        this.freedIndex = log.manifest().index();
    }

    /** A follower that lacks an entry up to here needs a snapshot. */
    long freedIndex() {
        return freedIndex;
    }

    long neededCheckpoint() {
        return offer.neededCheckpoint(log);
    }

    boolean isInstalling(long term) {
        return install != null && installTerm == term;
    }

    void release(long checkpoint, long others) {
        checkpointIndex = checkpoint;
        othersIndex = others;
        released = true;
    }

    /** Returns whether the leader must wait for the answer. */
    boolean offer(Manifest manifest, long term) {
        if (manifest.index() <= Math.max(installedIndex, log.manifest().index())) {
            return false;
        }
        install = manifest;
        installTerm = term;
        save = null;
        if (log.termAt(manifest.index()) == manifest.term()) {
            log.commit(manifest.index(), manifest.term());
        } else {
            offer = new Offer(term, manifest.index());
        }
        seat.wakeNode();
        return true;
    }

    /** Returns whether there was anything to do. */
    boolean step() {
        if (install != null) {
            return checkpointIndex >= install.index() && finishInstall();
        }
        if (!released) {
            return false;
        }
        released = false;
        long index = seat.commitIndex();
        if (save == null && log.committedIndex() > 0 && index > log.manifest().index()) {
            Membership changed = cluster.agreement().membershipAt(index);
            save = new Manifest(
                    index,
                    cluster.agreement().termAt(index),
                    changed == null ? log.manifest().membership() : changed);
        }
        if (save != null
                && Math.min(checkpointIndex, log.committedIndex()) >= save.index()
                && (othersIndex >= save.index() || log.isOverfull() || cluster.compactsEagerly())) {
            freedIndex =
                    cluster.compactsEagerly() ? save.index() : log.manifest().index();
            released = seat.saveManifest(save, freedIndex);
            save = null;
        }
        return true;
    }

    /** Raft refuses the snapshot of an earlier term's leader, and keeps a log that has the snapshot's entry. */
    private boolean finishInstall() {
        Manifest manifest = install;
        install = null;
        if (installTerm == log.term()) {
            installedIndex = manifest.index();
            if (log.termAt(manifest.index()) != manifest.term()) {
                freedIndex = manifest.index();
                seat.restartAt(manifest);
            }
        }
        return true;
    }
}
