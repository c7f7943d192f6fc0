package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Three machines, the network between them, and the time that passes for all. */
final class Cluster {
    static final SortedSet<Integer> NODES = Collections.unmodifiableSortedSet(new TreeSet<>(List.of(1, 2, 3)));

    /** Raft's timers are looked at this often. */
    private static final long MAX_LEAP_MILLIS = 250;

    private static final int MAX_ROUNDS_IN_AN_INSTANT = 100_000;

    private final Dice dice;
    private final FakeTime time = new FakeTime();
    private final Crowd crowd;
    private final Sightings sightings;
    private final Network network;
    private final Agreement agreement;
    private final Acknowledgements acknowledgements = new Acknowledgements();
    private final Sabotage sabotage;
    private final List<Member> members = new ArrayList<>();
    private boolean compactsEagerly;
    private long seenDiskChanges;
    private long changeSeenMillis;

    /** @param founder the first node's, which may hold the history so far */
    Cluster(Dice dice, Hardware founder, Crowd crowd, History history, Sightings sightings) {
        this.dice = dice;
        this.crowd = crowd;
        this.sightings = sightings;
        this.network = new Network(dice.fork(), time);
        this.agreement = new Agreement(history, sightings);
        this.sabotage = new Sabotage(dice.fork(), agreement, sightings);
        for (int id : NODES) {
            Hardware hardware = id == NODES.first() ? founder : new Hardware(dice.fork());
            hardware.time().stepWallClock(dice.pick(0, 0, -40, 700, -90_000));
            members.add(new Member(id, dice.fork(), hardware, crowd.configuration(), this));
        }
    }

    Dice dice() {
        return dice;
    }

    long nowMillis() {
        return time.elapsedMillis();
    }

    Sightings sightings() {
        return sightings;
    }

    Network network() {
        return network;
    }

    Agreement agreement() {
        return agreement;
    }

    Acknowledgements acknowledgements() {
        return acknowledgements;
    }

    Sabotage sabotage() {
        return sabotage;
    }

    List<Member> members() {
        return members;
    }

    Member member(int id) {
        return members.get(id - 1);
    }

    /** The members that have not been removed. */
    List<Member> voters() {
        return agreement.membership().nodes().stream().map(this::member).toList();
    }

    /** The reign with the highest term, if any node believes that it leads. */
    Optional<Reign> reign() {
        return members.stream()
                .map(Member::seat)
                .filter(Objects::nonNull)
                .map(Seat::reign)
                .filter(Objects::nonNull)
                .max(Comparator.comparingLong(Reign::term));
    }

    /** The seat of a node, if Raft runs there and something that another node sends now gets to it. */
    Seat reach(int from, int to) {
        return member(to).runs(Member.Part.RAFT) && network.carries(from, to)
                ? member(to).seat()
                : null;
    }

    /** Whether logs are freed without regard for the nodes that lag. */
    boolean compactsEagerly() {
        return compactsEagerly;
    }

    void compactEagerly(boolean eagerly) {
        compactsEagerly = eagerly;
    }

    void advance(long millis) {
        noteDiskChanges();
        time.advance(millis);
        members.forEach(member -> member.hardware().time().advance(millis));
    }

    /** Gives every thread and every client a turn, and returns whether any had something to do. */
    boolean round() {
        boolean busy = false;
        for (Member member : members) {
            busy |= member.step(() -> true);
        }
        sabotage.review();
        return crowd.readAll() || busy;
    }

    /** Goes to the next moment at which something may be due. */
    void leap() {
        long millis = Math.min(MAX_LEAP_MILLIS, network.idleMillis());
        for (Member member : members) {
            millis = member.runs(Member.Part.ENGINE) ? Math.min(millis, member.sleepMillis()) : millis;
        }
        advance(Math.max(1, millis));
    }

    /** Runs as machines do that are never slow, until the goal holds while all are idle. */
    void runUntil(BooleanSupplier goal, long maxMillis, String broken) {
        long endMillis = nowMillis() + maxMillis;
        for (finishWork(); !goal.getAsBoolean(); finishWork()) {
            check(nowMillis() < endMillis, broken, this);
            leap();
        }
    }

    void runFor(long millis) {
        long endMillis = nowMillis() + millis;
        runUntil(() -> nowMillis() >= endMillis, millis, "time stands still");
    }

    /** How long no disk has changed. */
    long quietMillis() {
        noteDiskChanges();
        return nowMillis() - changeSeenMillis;
    }

    @Override
    public String toString() {
        return members.stream()
                .map(member -> member.id() + ": "
                        + (member.node() == null
                                ? "off"
                                : Objects.toString(member.node().whyNotReady(), "ready") + ", " + member.seat()))
                .collect(Collectors.joining("; "));
    }

    private void noteDiskChanges() {
        long changes = members.stream().mapToLong(Machine::diskChanges).sum();
        if (changes > seenDiskChanges) {
            seenDiskChanges = changes;
            changeSeenMillis = nowMillis();
        }
    }

    private void finishWork() {
        for (int rounds = 0; round(); rounds++) {
            check(rounds < MAX_ROUNDS_IN_AN_INSTANT, "the cluster spins", this);
        }
    }
}
