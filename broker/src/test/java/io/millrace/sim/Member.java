package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Configure;
import io.millrace.journal.Journal;
import io.millrace.journal.JournalFolder;
import io.millrace.journal.MemberFolder;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The machine of a node in a cluster. */
final class Member extends Machine {
    /** The threads of its process, any of which may stall. */
    enum Part {
        ENGINE,
        BACKGROUND,
        RAFT,
        RAFT_DISK,
        NEWS_OF_ROLES,
        NEWS_OF_COMMITS
    }

    private final Cluster cluster;
    private final Set<Part> stalled = EnumSet.noneOf(Part.class);
    private FakeJournal journal;

    Member(int id, Dice dice, Hardware hardware, Configure configuration, Cluster cluster) {
        super(id, dice, hardware, configuration);
        this.cluster = cluster;
    }

    /** Null while no process runs. */
    FakeJournal journal() {
        return journal;
    }

    /** Null while Raft does not run here. */
    Seat seat() {
        return journal == null ? null : journal.seat();
    }

    boolean isReady() {
        return node() != null && node().whyNotReady() == null;
    }

    void stall(Collection<Part> parts) {
        stalled.addAll(parts);
    }

    void resume() {
        stalled.clear();
    }

    boolean runs(Part part) {
        return node() != null && !stalled.contains(part);
    }

    /** Gives each thread a turn, if the scheduler agrees. Returns whether any had something to do. */
    boolean step(BooleanSupplier scheduled) {
        boolean busy = scheduled.getAsBoolean() && cluster.network().deliverTo(id());
        busy |= runs(Part.ENGINE) && scheduled.getAsBoolean() && stepNode();
        busy |= runs(Part.RAFT) && journal.step(scheduled);
        busy |= runs(Part.BACKGROUND) && scheduled.getAsBoolean() && stepBackground();
        busy |= runs(Part.BACKGROUND) && scheduled.getAsBoolean() && stepBodyReads();
        return busy;
    }

    @Override
    Journal openJournal(JournalFolder folder, long checkpointIndex, Journal.Listener listener) {
        journal = new FakeJournal(cluster, this, new MemberFolder(folder, id()), checkpointIndex, listener);
        return journal;
    }

    @Override
    void kill() {
        super.kill();
        journal = null;
        resume();
    }

    @Override
    void damage() {
        cluster.sabotage().strike(this);
    }

    /** A cluster needs no operator. */
    @Override
    boolean mend(RuntimeException failure) {
        return false;
    }

    @Override
    void afterWork() {
        String why = node() == null ? null : node().whyNotReady();
        check(
                why == null || !why.contains("repairing") || cluster.sabotage().hasHurt(this),
                "a sound node found damage",
                id());
    }

    /** A node looks for silent peers, and at its deadline for stopping, only with each pulse. */
    @Override
    boolean findsOverlookedWork() {
        int retirements = journal.proposedRetirements();
        return super.findsOverlookedWork() && journal.proposedRetirements() == retirements && !isStopping();
    }
}
