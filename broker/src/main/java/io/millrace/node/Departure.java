package io.millrace.node;

import io.millrace.journal.Journal;
import io.millrace.journal.Role;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a node gives up its leadership, and its part in the cluster when it stops. All but {@link #begin} is for the stepping thread. */
final class Departure {
    /** How long a stopping node waits for the cluster to take its leave. */
    private static final long LEAVE_MILLIS = 3_000;

    private enum Phase {
        RUNNING,
        /** It hands its leadership over, and sees its clients' last commands through. */
        LEAVING,
        /** It applies nothing more, and takes a last checkpoint. */
        SAVING
    }

    private final int nodeId;
    private final Journal journal;
    private final Roster roster;
    private final Submitter submitter;
    private Phase phase = Phase.RUNNING;
    private long leaveByMillis = Long.MAX_VALUE;
    private long handOverMillis;
    private volatile boolean isWanted;

    Departure(int nodeId, Journal journal, Roster roster, Submitter submitter) {
        this.nodeId = nodeId;
        this.journal = journal;
        this.roster = roster;
        this.submitter = submitter;
    }

    void begin() {
        isWanted = true;
    }

    boolean isWanted() {
        return isWanted;
    }

    boolean isUnderWay() {
        return phase != Phase.RUNNING;
    }

    boolean isSaving() {
        return phase == Phase.SAVING;
    }

    /** On a disk with no room for a checkpoint it ends without one, since the journal has everything. */
    boolean isOver(@Nullable Replica replica) {
        return isSaving()
                && (replica == null
                        || replica.checkpointer().isEverythingSaved()
                        || replica.checkpointer().isWaitingForRoom());
    }

    /** Returns whether it has reached another phase. */
    boolean step(Role role, @Nullable Replica replica, long now) {
        if (!isWanted) {
            return false;
        }
        Phase before = phase;
        if (phase == Phase.RUNNING) {
            phase = Phase.LEAVING;
            leaveByMillis = journal.hasPeers() ? now + LEAVE_MILLIS : Long.MAX_VALUE;
        }
        if (phase == Phase.LEAVING && (now >= leaveByMillis || hasLeft(role, now))) {
            phase = Phase.SAVING;
            submitter.abandon("shutdown");
        }
        if (phase == Phase.SAVING && replica != null && !replica.checkpointer().isEverythingSaved()) {
            replica.checkpointer().dueBy(now);
        }
        return phase != before;
    }

    /** Returns whether this node leads although another could. */
    boolean handOver(Role role, long now) {
        Optional<Integer> successor = role.leader() == nodeId ? roster.successor() : Optional.empty();
        if (successor.isPresent() && now >= handOverMillis) {
            handOverMillis = now + Roster.PULSE_MILLIS;
            journal.handOver(successor.get());
        }
        return successor.isPresent();
    }

    private boolean hasLeft(Role role, long now) {
        if (!journal.hasPeers()) {
            return submitter.isIdle();
        }
        if (handOver(role, now)) {
            return false;
        }
        if (submitter.hasIncarnation() && submitter.isIdle()) {
            submitter.retire();
        }
        return !submitter.hasIncarnation();
    }
}
