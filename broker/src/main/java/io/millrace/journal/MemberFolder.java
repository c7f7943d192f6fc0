package io.millrace.journal;

import io.millrace.journal.peer.Identity;
import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a data folder into a cluster, opens it there, and takes it out again. */
public final class MemberFolder {
    private static final Logger LOG = LoggerFactory.getLogger(MemberFolder.class);

    private final JournalFolder folder;
    private final Disk disk;
    private final int node;

    public MemberFolder(JournalFolder folder, int node) {
        this.folder = folder;
        this.disk = folder.disk();
        this.node = node;
    }

    /**
     * Returns null unless the folder is in a cluster. If its journal or its votes are damaged, it starts again as a new
     * voter with an empty journal. The checkpoint stays, since all that it holds was committed.
     */
    public @Nullable ReplicaLog open() {
        Identity owner = Pledges.ownerIn(disk);
        if (owner == null) {
            return null;
        }
        if (owner.node() != node) {
            throw new IllegalStateException(
                    disk.describe("") + " belongs to node " + owner.node() + ", not to node " + node);
        }
        try {
            return open(Pledges.load(disk, owner));
        } catch (DamageException e) {
            LOG.warn("Joining the cluster anew, without a vote until this node has caught up: {}", e.getMessage());
            return join(owner.cluster());
        }
    }

    /** Whether a lone node has left anything here. */
    public boolean hasLoneData(long checkpointIndex) {
        return checkpointIndex > 0 || !disk.list(JournalFile.FOLDER).isEmpty();
    }

    /** Raft takes its first members from a manifest, unless its log is empty; and a manifest needs a checkpoint. */
    public void requireCheckpointOfLoneData(long checkpointIndex) {
        if (checkpointIndex == 0 && hasLoneData(checkpointIndex)) {
            throw new IllegalStateException(
                    disk.describe("") + " has a journal but no checkpoint; serve it alone once, and stop it cleanly");
        }
    }

    /** Starts a cluster whose only voter is this node, with all that the folder holds. */
    public ReplicaLog found(long checkpointIndex) {
        Pledges pledges = Pledges.none(folder.random().nextLong() | 1, node, folder.random());
        try (JournalFiles lone = new JournalFiles(folder, checkpointIndex, checkpointIndex, entry -> {})) {
            Membership alone = new Membership(List.of(pledges.self()), List.of());
            pledges = pledges.withVote(lone.termAt(lone.lastIndex()), null)
                    .withJournal(new Manifest(checkpointIndex, lone.termAt(checkpointIndex), alone), lone.lastIndex());
        }
        pledges.save(disk);
        return open(pledges);
    }

    /** Becomes a new voter, which the leader has yet to admit. */
    public ReplicaLog join(long cluster) {
        Pledges pledges = Pledges.none(cluster, node, folder.random());
        pledges.save(disk);
        return open(pledges);
    }

    /** Makes it a lone node's folder. Entries that the cluster had not yet committed then count as committed. */
    public static void detach(JournalFolder folder, long checkpointIndex) {
        Identity owner = Pledges.ownerIn(folder.disk());
        if (owner == null) {
            throw new IllegalStateException(folder.disk().describe("") + " does not belong to a cluster");
        }
        Pledges pledges = Pledges.load(folder.disk(), owner);
        long covered = pledges.manifest().index();
        if (checkpointIndex < covered || pledges.reachedIndex() == 0) {
            throw new IllegalStateException(folder.disk().describe("")
                    + " has lost its checkpoint or its journal, and has not caught up since; use another node");
        }
        try (JournalFiles files = new JournalFiles(folder, covered, pledges.reachedIndex(), entry -> {})) {
            if (files.lastIndex() < checkpointIndex) {
                files.anchorAt(checkpointIndex, Math.max(1, pledges.term()));
            }
        }
        Pledges.delete(folder.disk(), owner);
    }

    private ReplicaLog open(Pledges pledges) {
        if (pledges.reachedIndex() == 0) {
            JournalFiles.deleteAll(disk);
        }
        return new ReplicaLog(folder, pledges);
    }
}
