package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.journal.JournalEntry;
import io.millrace.journal.Membership;
import io.millrace.journal.Role;
import io.millrace.journal.Voter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/** A seat's time as the leader, which goes on until it learns better. */
final class Reign {
    private final Cluster cluster;
    private final Dice dice;
    private final Seat seat;
    private final long term;
    private final long firstIndex;
    private final long startMillis;
    private final long patienceMillis;
    /** Followers may have these before the leader's own log does. */
    private final List<JournalEntry> unwritten = new ArrayList<>();

    private final Map<Voter, Long> matchIndexes = new HashMap<>();
    private final Map<Voter, Long> heardMillis = new HashMap<>();
    private Membership membership;
    private long membershipIndex;
    /** The voters that it means to change to, once the new ones have caught up; or none. */
    private List<Voter> wanted = List.of();

    private int successor = Role.NO_LEADER;
    private long handOverEndMillis;

    Reign(Cluster cluster, Seat seat) {
        this.cluster = cluster;
        this.dice = cluster.dice();
        this.seat = seat;
        this.term = seat.log().term();
        this.firstIndex = lastIndex() + 1;
        this.startMillis = cluster.nowMillis();
        this.patienceMillis = dice.between(Seat.TIMEOUT_MILLIS, 2 * Seat.TIMEOUT_MILLIS);
        change(seat.log().membership());
    }

    long term() {
        return term;
    }

    int node() {
        return seat.node();
    }

    /** Whether all that it has accepted is committed, and in every voter's log. */
    boolean isCaughtUp() {
        return seat.commitIndex() == lastIndex()
                && wanted.isEmpty()
                && successor == Role.NO_LEADER
                && Quorum.everyone(membership).stream().allMatch(voter -> matchIndex(voter) == lastIndex());
    }

    boolean accept(ByteBuffer batch) {
        return successor == Role.NO_LEADER
                && unwritten.add(new JournalEntry(lastIndex() + 1, term, JournalEntry.Kind.BATCH, batch));
    }

    /** It refuses proposals meanwhile. If the other does not take over in time, it goes on in the same term. */
    void handOver(int node) {
        if (hasStarted() && successor == Role.NO_LEADER && node != node()) {
            successor = node;
            handOverEndMillis = cluster.nowMillis() + dice.pick(0, Seat.TIMEOUT_MILLIS);
            seat.setLeader(Role.NO_LEADER);
        }
    }

    /** Returns whether it has begun to. */
    boolean remove(int node) {
        boolean may = mayChange() && membership.voters().size() == Cluster.NODES.size();
        if (may) {
            change(new Membership(
                    membership.voters().stream()
                            .filter(voter -> voter.node() != node)
                            .toList(),
                    List.of()));
        }
        return may;
    }

    /** Returns whether there was anything to do. */
    boolean step(BooleanSupplier scheduled) {
        boolean busy = !unwritten.isEmpty() && seat.canWrite() && scheduled.getAsBoolean() && writeOwn();
        for (int node : Cluster.NODES) {
            busy |= node != node() && lasts() && scheduled.getAsBoolean() && replicateTo(node);
        }
        busy |= lasts() && scheduled.getAsBoolean() && commit();
        busy |= lasts() && scheduled.getAsBoolean() && (reviewVoters() || reviewOffice());
        return busy || !lasts();
    }

    private boolean lasts() {
        return seat.isOpen() && equals(seat.reign());
    }

    private boolean hasStarted() {
        return seat.commitIndex() >= firstIndex;
    }

    private boolean writeOwn() {
        List<JournalEntry> entries = List.copyOf(unwritten.subList(0, dice.between(1, unwritten.size())));
        seat.append(entries);
        unwritten.subList(0, entries.size()).clear();
        return true;
    }

    private boolean replicateTo(int node) {
        Seat follower = cluster.reach(node(), node);
        if (follower == null
                || !(Quorum.everyone(membership).contains(follower.self()) || wanted.contains(follower.self()))) {
            return false;
        }
        boolean answers = cluster.network().carries(node, node());
        if (!follower.follow(node(), term)) {
            return answers
                    && follower.log().term() > term
                    && seat.enter(follower.log().term());
        }
        Voter voter = follower.self();
        if (answers) {
            heardMillis.put(voter, cluster.nowMillis());
        }
        follower.learnCommit(Math.min(seat.commitIndex(), matchIndex(voter)));
        if (!follower.canWrite() || (follower.compaction().isInstalling(term) && !dice.oneIn(20))) {
            return false;
        }
        long match = lastCommonIndex(follower);
        // After a lost answer, it believes that the follower has less than it does.
        long believed = cluster.compactsEagerly() && !matchIndexes.containsKey(voter) && dice.oneIn(4)
                ? 0
                : Math.min(match, matchIndexes.getOrDefault(voter, match));
        if (believed < seat.compaction().freedIndex()
                && follower.compaction().offer(seat.log().manifest(), term)) {
            return false;
        }
        long sent = match < lastIndex() ? send(follower, match) : match;
        boolean news = answers && !Objects.equals(matchIndexes.put(voter, sent), sent);
        return news || sent > match;
    }

    private long lastCommonIndex(Seat follower) {
        long covered = follower.log().manifest().index();
        long index = Math.min(lastIndex(), follower.log().lastIndex());
        while (index > covered && follower.termAt(index) != termAt(index)) {
            index--;
        }
        return index;
    }

    /** Cuts the follower's log back, or adds some entries to it. Returns how far it matches then. */
    private long send(Seat follower, long match) {
        if (follower.log().lastIndex() > match && !follower.truncateAfter(match)) {
            return match;
        }
        List<JournalEntry> entries = new ArrayList<>();
        long last = Math.min(lastIndex(), match + dice.pick(1, 2, 5, 100));
        for (long index = match + 1; index <= last && seat.isOpen(); index++) {
            entries.add(entry(index));
        }
        return seat.isOpen() && follower.append(entries) ? last : match;
    }

    private boolean commit() {
        long index = lastIndex();
        while (index > seat.commitIndex() && !isOnAMajority(index)) {
            index--;
        }
        if (index == seat.commitIndex() || index < firstIndex) {
            return false;
        }
        Agreement agreement = cluster.agreement();
        while (agreement.lastIndex() < index) {
            JournalEntry entry = entry(agreement.lastIndex() + 1);
            if (!seat.isOpen()) {
                return true;
            }
            agreement.commit(entry);
        }
        check(agreement.termAt(index) == term, "two leaders have committed different entries", index);
        cluster.sightings()
                .note(
                        Sightings.Event.COMMIT_AHEAD_OF_LEADERS_LOG,
                        index > seat.log().lastIndex() ? 1 : 0);
        if (!hasStarted()) {
            seat.setLeader(node());
        }
        seat.learnCommit(index);
        announce(agreement.noticeUpTo(index));
        return true;
    }

    /** The news goes beside the entries, and so may meet a log that still ends with another leader's. */
    private void announce(Agreement.Notice notice) {
        for (int node : membership.nodes()) {
            Seat follower = cluster.member(node).seat();
            if (node != node() && follower != null) {
                cluster.network().send(node(), node, () -> follower.tell(notice));
            }
        }
    }

    private boolean isOnAMajority(long index) {
        return Quorum.agrees(membership, voter -> matchIndex(voter) >= index);
    }

    /** As {@code Admissions} does, it takes in the founders, and the nodes that are back as other voters. */
    private boolean reviewVoters() {
        if (seat.commitIndex() >= membershipIndex && !membership.outgoing().isEmpty()) {
            change(new Membership(membership.voters(), List.of()));
            return true;
        }
        if (!mayChange()) {
            return false;
        }
        List<Voter> present = new ArrayList<>();
        for (int node : membership.isSolitary() ? Cluster.NODES : membership.nodes()) {
            Seat other = node == node() ? seat : cluster.reach(node(), node);
            if (other != null) {
                present.add(other.self());
            } else if (membership.isSolitary()) {
                return false;
            } else {
                membership.voters().stream()
                        .filter(voter -> voter.node() == node)
                        .forEach(present::add);
            }
        }
        wanted = membership.voters().containsAll(present) ? List.of() : present;
        boolean caughtUp = wanted.stream()
                .allMatch(voter -> membership.voters().contains(voter) || matchIndex(voter) >= seat.commitIndex());
        if (wanted.isEmpty() || !caughtUp) {
            return false;
        }
        change(new Membership(wanted, membership.voters()));
        wanted = List.of();
        return true;
    }

    private boolean mayChange() {
        return seat.commitIndex() >= membershipIndex && membership.outgoing().isEmpty() && successor == Role.NO_LEADER;
    }

    private void change(Membership next) {
        membership = next;
        membershipIndex = lastIndex() + 1;
        unwritten.add(next.toEntry(membershipIndex, term));
    }

    /** Ends the reign once it has for a while heard no majority, has been removed, or has handed over. */
    private boolean reviewOffice() {
        long now = cluster.nowMillis();
        boolean heard = Quorum.agrees(
                membership,
                voter -> voter.equals(seat.self())
                        || now - heardMillis.getOrDefault(voter, startMillis) <= patienceMillis);
        if (!heard
                || (seat.commitIndex() >= membershipIndex
                        && !Quorum.everyone(membership).contains(seat.self()))) {
            seat.stepDown();
            return true;
        }
        if (successor == Role.NO_LEADER) {
            return false;
        }
        Seat next = cluster.reach(node(), successor);
        if (next != null && matchIndex(next.self()) == lastIndex() && next.log().term() == term) {
            cluster.sightings().note(Sightings.Event.HAND_OVER, next.campaign() ? 1 : 0);
        }
        if (lasts() && now >= handOverEndMillis) {
            successor = Role.NO_LEADER;
            seat.setLeader(node());
            return true;
        }
        return false;
    }

    private long matchIndex(Voter voter) {
        return voter.equals(seat.self()) ? seat.log().lastIndex() : matchIndexes.getOrDefault(voter, 0L);
    }

    private long lastIndex() {
        return unwritten.isEmpty()
                ? seat.log().lastIndex()
                : unwritten.get(unwritten.size() - 1).index();
    }

    private long termAt(long index) {
        return index >= firstIndex ? term : seat.termAt(index);
    }

    /** Returns null if the seat has ended at damage. */
    private JournalEntry entry(long index) {
        if (index > seat.log().lastIndex()) {
            return unwritten.get((int) (index - unwritten.get(0).index()));
        }
        JournalEntry entry = seat.read(log -> log.entry(index));
        check(entry != null || !seat.isOpen(), "the leader's log has freed an entry too early", index);
        return entry;
    }
}
