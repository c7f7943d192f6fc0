package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.journal.JournalEntry;
import io.millrace.journal.Manifest;
import io.millrace.journal.Membership;
import io.millrace.journal.ReplicaLog;
import io.millrace.journal.Role;
import io.millrace.journal.Voter;
import io.millrace.store.disk.DamageException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One voter's life in the stand-in for Raft, from the opening of its log to its closing. Seats call each other instead
 * of sending messages, and the node hears of the outcome later.
 */
final class Seat {
    static final int TIMEOUT_MILLIS = 500;

    private final Cluster cluster;
    private final Member member;
    private final FakeJournal journal;
    private final ReplicaLog log;
    private final Acknowledgements.Promised promised;
    private final FakeCompaction compaction;
    private final Deque<Runnable> newsOfRoles = new ArrayDeque<>();
    private final Deque<Agreement.Notice> newsOfCommits = new ArrayDeque<>();
    private Reign reign;
    private int leader = Role.NO_LEADER;
    private long commitIndex;
    private long timeoutMillis;
    private boolean damaged;

    Seat(Cluster cluster, Member member, FakeJournal journal, ReplicaLog log) {
        this.cluster = cluster;
        this.member = member;
        this.journal = journal;
        this.log = log;
        this.promised = cluster.acknowledgements().open(log);
        this.compaction = new FakeCompaction(cluster, this);
        this.commitIndex = log.manifest().index();
        resetTimer();
    }

    ReplicaLog log() {
        return log;
    }

    Voter self() {
        return log.self();
    }

    int node() {
        return member.id();
    }

    FakeCompaction compaction() {
        return compaction;
    }

    /** Null unless it believes that it leads. */
    Reign reign() {
        return reign;
    }

    /** As far as Raft knows here. The log may hear of it later. */
    long commitIndex() {
        return commitIndex;
    }

    boolean isDamaged() {
        return damaged;
    }

    boolean isOpen() {
        return equals(member.seat());
    }

    boolean canWrite() {
        return isOpen() && member.runs(Member.Part.RAFT_DISK);
    }

    /** Returns whether there was anything to do. */
    boolean step(BooleanSupplier scheduled) {
        boolean busy = reign != null ? reign.step(scheduled) : scheduled.getAsBoolean() && watchTimer();
        busy |= canWrite() && scheduled.getAsBoolean() && compaction.step();
        if (isOpen()
                && member.runs(Member.Part.NEWS_OF_COMMITS)
                && !newsOfCommits.isEmpty()
                && scheduled.getAsBoolean()) {
            tell(newsOfCommits.remove());
            busy = true;
        }
        if (isOpen() && member.runs(Member.Part.NEWS_OF_ROLES) && !newsOfRoles.isEmpty() && scheduled.getAsBoolean()) {
            newsOfRoles.remove().run();
            busy = true;
        }
        return busy;
    }

    /** Returns null if it meets damage. */
    <T> T read(Function<ReplicaLog, T> reading) {
        try {
            return reading.apply(log);
        } catch (DamageException e) {
            check(cluster.sabotage().hasHurt(member), "a sound journal seems damaged", e);
            damaged = true;
            return null;
        }
    }

    /** Returns 0 if it knows of no such entry. */
    long termAt(long index) {
        return index == log.manifest().index() ? log.manifest().term() : log.termAt(index);
    }

    /** The changes to the log return false if the seat has ended in them. */
    boolean append(List<JournalEntry> entries) {
        return write(() -> {
            if (log.append(entries)) {
                journal.onProgress();
            }
            entries.forEach(promised::noteEntry);
            if (entries.stream().anyMatch(entry -> entry.kind() == JournalEntry.Kind.MEMBERSHIP)) {
                journal.onMembershipChanged();
            }
        });
    }

    boolean truncateAfter(long index) {
        cluster.sightings().note(Sightings.Event.CUT_TAIL);
        promised.withdrawAfter(index);
        return write(() -> {
            log.truncateAfter(index);
            journal.onMembershipChanged();
        });
    }

    /** Frees the entries before an index too. */
    boolean saveManifest(Manifest manifest, long firstKept) {
        return write(() -> {
            log.saveManifest(manifest);
            promised.noteManifest(manifest);
            log.dropBefore(firstKept);
        });
    }

    boolean restartAt(Manifest manifest) {
        cluster.sightings().note(Sightings.Event.SNAPSHOT);
        promised.withdrawAfter(manifest.index() - 1);
        commitIndex = manifest.index();
        return write(() -> {
            log.restartAt(manifest);
            promised.noteManifest(manifest);
            journal.onMembershipChanged();
        });
    }

    void learnCommit(long index) {
        if (index > commitIndex) {
            commitIndex = index;
            newsOfCommits.add(cluster.agreement().noticeUpTo(index));
        }
    }

    void tell(Agreement.Notice notice) {
        if (isOpen() && log.commit(notice.index(), notice.term())) {
            journal.onProgress();
        }
    }

    void wakeNode() {
        journal.onProgress();
    }

    /** Takes a heartbeat, and returns whether it follows that leader now. */
    boolean follow(int node, long term) {
        if (term < log.term() || !enter(term)) {
            return false;
        }
        setLeader(node);
        resetTimer();
        return true;
    }

    /** Moves on to a term if that is later, and returns whether it has got that far. */
    boolean enter(long term) {
        return term <= log.term() || vote(term, null);
    }

    void setLeader(int node) {
        if (node != leader) {
            leader = node;
            long term = log.term();
            newsOfRoles.add(() -> journal.setLeader(node, term));
        }
    }

    /** What it has not yet written is lost, unless a follower has it. */
    void stepDown() {
        reign = null;
        setLeader(Role.NO_LEADER);
        resetTimer();
    }

    /** Stands for election, without asking first. Returns whether it has won. */
    boolean campaign() {
        long term = log.term() + 1;
        if (reign != null || !isVoter() || !vote(term, self())) {
            return false;
        }
        if (!winsOver(other -> other.enter(term)
                && other.log.term() == term
                && other.log.vote() == null
                && isAsFarAs(other)
                && other.vote(term, self()))) {
            return false;
        }
        long agreed = cluster.agreement().lastIndex();
        check(
                log.manifest().index() == agreed
                        || termAt(agreed) == cluster.agreement().termAt(agreed),
                "a leader lacks a committed entry",
                self(),
                agreed);
        cluster.sightings().note(Sightings.Event.ELECTION);
        reign = new Reign(cluster, this);
        return true;
    }

    @Override
    public String toString() {
        return "%s in term %d follows %d, log %d..%d, committed %d, %s"
                .formatted(
                        self(),
                        log.term(),
                        leader,
                        log.manifest().index(),
                        log.lastIndex(),
                        log.committedIndex(),
                        log.membership());
    }

    /** It first asks whether it would win, so that it does not disturb a leader whom the others hear. */
    private boolean watchTimer() {
        if (cluster.nowMillis() < timeoutMillis) {
            return false;
        }
        setLeader(Role.NO_LEADER);
        resetTimer();
        if (winsOver(other -> other.leader == Role.NO_LEADER && other.reign == null && isAsFarAs(other))) {
            campaign();
        }
        return true;
    }

    private boolean winsOver(Predicate<Seat> agrees) {
        Set<Voter> votes = new HashSet<>(Set.of(self()));
        Membership membership = log.membership();
        for (Voter voter : Quorum.everyone(membership)) {
            Seat other = voter.node() == node() ? null : cluster.reach(node(), voter.node());
            if (other != null
                    && other.self().equals(voter)
                    && agrees.test(other)
                    && cluster.network().carries(voter.node(), node())) {
                votes.add(voter);
            }
        }
        return Quorum.agrees(membership, votes::contains);
    }

    private boolean isVoter() {
        return Quorum.everyone(log.membership()).contains(self());
    }

    private boolean isAsFarAs(Seat other) {
        long ahead = termAt(log.lastIndex()) - other.termAt(other.log.lastIndex());
        return ahead > 0 || (ahead == 0 && log.lastIndex() >= other.log.lastIndex());
    }

    private boolean vote(long term, Voter candidate) {
        if (!canWrite()) {
            return false;
        }
        stepDown();
        return write(() -> {
            log.saveVote(term, candidate);
            promised.noteVote(term, candidate);
        });
    }

    private boolean write(Runnable change) {
        member.runInBackground(() -> read(unused -> {
            change.run();
            return null;
        }));
        return isOpen();
    }

    private void resetTimer() {
        timeoutMillis = cluster.nowMillis() + TIMEOUT_MILLIS + cluster.dice().below(TIMEOUT_MILLIS);
    }
}
