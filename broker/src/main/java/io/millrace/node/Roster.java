package io.millrace.node;

import static java.util.Objects.requireNonNull;

import io.millrace.journal.Journal;
import io.millrace.journal.Role;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What this node has lately heard from the others, and when. It belongs to whichever thread takes the turn. */
final class Roster {
    static final long PULSE_MILLIS = 250;

    /** A node that the leader has not answered for this long gives up its clients, so that they move. */
    static final long CUT_OFF_MILLIS = 3_000;

    /** A little later the leader gives their deliveries to others. */
    private static final long SILENT_MILLIS = 4_000;

    private static final long PRESENT_MILLIS = 1_000;
    private static final long LONG_AGO = Long.MIN_VALUE / 2;

    private static final class Peer {
        private PeerMessage.@Nullable Pulse pulse;
        private long heardMillis = LONG_AGO;
        private long attendedMillis;
        private long forwardedMillis = LONG_AGO;
    }

    private final int self;
    private final Journal journal;
    private final Map<Integer, Peer> peers = new TreeMap<>();

    /** Time in which this node could have listened. When it is paused itself, the others have not been silent. */
    private long listenedMillis;

    private boolean hasHeardAnyone;
    private long lastStepMillis;
    private long nextPulseMillis;
    private long inTouchMillis = LONG_AGO;
    private long epochMillis;
    private Role role = Role.NONE;

    Roster(int self, Journal journal) {
        this.self = self;
        this.journal = journal;
    }

    void beginStep(Role current, long nowMillis) {
        listenedMillis += Math.min(nowMillis - lastStepMillis, 2 * PULSE_MILLIS);
        lastStepMillis = nowMillis;
        if (current.epoch() != role.epoch()) {
            epochMillis = listenedMillis;
        }
        role = current;
        noteTouch();
    }

    void onPulse(int node, PeerMessage.Pulse pulse) {
        if (pulseOf(node) == null) {
            // It waits to hear that it is heard.
            nextPulseMillis = 0;
        }
        hasHeardAnyone = true;
        Peer peer = peer(node);
        peer.pulse = pulse;
        peer.heardMillis = listenedMillis;
        if (pulse.attends()) {
            peer.attendedMillis = listenedMillis;
        }
        noteTouch();
    }

    void onForward(int node) {
        Peer peer = peer(node);
        boolean wasQuiet = !awaitsCommits(peer);
        peer.attendedMillis = listenedMillis;
        peer.forwardedMillis = listenedMillis;
        if (wasQuiet) {
            chooseWhomToTell();
        }
    }

    boolean hasAnyReached(long index) {
        return peers.values().stream().anyMatch(peer -> peer.pulse != null && peer.pulse.index() >= index);
    }

    /** A founder has no peers yet, but those who join it need its checkpoint. */
    long nextPulseMillis() {
        return journal.hasPeers() || hasHeardAnyone ? nextPulseMillis : Long.MAX_VALUE;
    }

    /** Sends it to the voters, to the leader, and to any other node that is talking to this one. Returns all recent pulses, by node. */
    SortedMap<Integer, PeerMessage.Pulse> send(PeerMessage.Pulse own, long nowMillis) {
        nextPulseMillis = nowMillis + PULSE_MILLIS;
        SortedMap<Integer, PeerMessage.Pulse> pulses = new TreeMap<>(Map.of(self, own));
        role.voters().forEach(this::peer);
        if (role.leader() != Role.NO_LEADER) {
            // A newcomer knows no voters until it has a checkpoint, for which it must be heard.
            peer(role.leader());
        }
        chooseWhomToTell();
        for (int node : peers.keySet()) {
            PeerMessage.Pulse heard = pulseOf(node);
            if (heard != null) {
                pulses.put(node, heard);
            }
            if (node != self && (heard != null || role.voters().contains(node) || node == role.leader())) {
                journal.send(node, own.to(heard != null).encode());
            }
        }
        return pulses;
    }

    /** Whether a leader is known to hear this node, or did so a moment ago. */
    boolean isInTouch() {
        return listenedMillis - inTouchMillis < CUT_OFF_MILLIS;
    }

    /** For the leader: whether a node has for long shown no sign of serving clients. */
    boolean isSilent(int node) {
        return node != self
                && listenedMillis - peer(node).attendedMillis > SILENT_MILLIS
                && listenedMillis - epochMillis > PRESENT_MILLIS;
    }

    /** Its latest, if that is recent. */
    PeerMessage.@Nullable Pulse pulseOf(int node) {
        Peer peer = peers.get(node);
        return peer != null && listenedMillis - peer.heardMillis < PRESENT_MILLIS ? peer.pulse : null;
    }

    /** The other nodes that hear this one and hold a state, those that have come furthest first. */
    List<Integer> sources() {
        return peers.keySet().stream()
                .filter(node -> {
                    PeerMessage.Pulse pulse = pulseOf(node);
                    return pulse != null && pulse.hearsYou() && !pulse.fetching();
                })
                .sorted(Comparator.comparingLong(
                        node -> -requireNonNull(pulseOf(node)).index()))
                .toList();
    }

    /** Whether it hears other nodes, and none of them holds a state. */
    boolean areAllFetching() {
        List<PeerMessage.Pulse> heard = peers.keySet().stream()
                .map(this::pulseOf)
                .filter(Objects::nonNull)
                .toList();
        return !heard.isEmpty() && heard.stream().allMatch(PeerMessage.Pulse::fetching);
    }

    /** The node that should lead in this one's place, if any can. */
    Optional<Integer> successor() {
        return sources().stream()
                .filter(node -> requireNonNull(pulseOf(node)).votes()
                        && requireNonNull(pulseOf(node)).attends())
                .findFirst();
    }

    /** How far the slowest of the voters and of those that are joining is known to have come. */
    long othersIndex() {
        long index = Long.MAX_VALUE;
        role.voters().forEach(this::peer);
        for (Map.Entry<Integer, Peer> peer : peers.entrySet()) {
            PeerMessage.Pulse pulse = peer.getValue().pulse;
            boolean joins = pulse != null && pulse.fetching() && pulseOf(peer.getKey()) != null;
            if (peer.getKey() != self && (joins || role.voters().contains(peer.getKey()))) {
                index = Math.min(index, pulse == null ? 0 : pulse.index());
            }
        }
        return index;
    }

    /** Every voter stores every message, so the fullest disk counts for all. */
    int lowestDiskPercent() {
        return role.voters().stream()
                .map(this::pulseOf)
                .filter(pulse -> pulse != null && pulse.votes())
                .mapToInt(pulse -> requireNonNull(pulse).diskPercent())
                .min()
                .orElse(Integer.MAX_VALUE);
    }

    private void noteTouch() {
        PeerMessage.Pulse leaders = pulseOf(role.leader());
        if (role.leader() == self) {
            inTouchMillis = listenedMillis;
        } else if (leaders != null && leaders.hearsYou()) {
            inTouchMillis = Math.max(inTouchMillis, peer(role.leader()).heardMillis);
        }
    }

    private void chooseWhomToTell() {
        journal.tellOfCommits(peers.entrySet().stream()
                .filter(peer -> awaitsCommits(peer.getValue()))
                .map(Map.Entry::getKey)
                .toList());
    }

    private boolean awaitsCommits(Peer peer) {
        return (peer.pulse != null && peer.pulse.hasClients())
                || listenedMillis - peer.forwardedMillis < PRESENT_MILLIS;
    }

    private Peer peer(int node) {
        return peers.computeIfAbsent(node, absent -> new Peer());
    }
}
