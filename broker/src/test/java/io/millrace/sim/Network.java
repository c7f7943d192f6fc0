package io.millrace.sim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Carries messages between processes. It delays and loses them, but keeps their order for each pair of nodes. */
final class Network {
    private record Route(int from, int to) {}

    private record Packet(Route route, long dueMillis, Runnable arrival) {}

    private final Dice dice;
    private final FakeTime time;
    private final Set<Route> cut = new HashSet<>();
    private final Map<Route, Long> lastDueMillis = new HashMap<>();
    private final List<Packet> inFlight = new ArrayList<>();
    private int maxDelayMillis;
    private int lossPercent;

    Network(Dice dice, FakeTime time) {
        this.dice = dice;
        this.time = time;
    }

    /** Cuts one direction only. */
    void cut(int from, int to) {
        cut.add(new Route(from, to));
    }

    void degrade(int maxDelayMillis, int lossPercent) {
        this.maxDelayMillis = maxDelayMillis;
        this.lossPercent = lossPercent;
    }

    void heal() {
        cut.clear();
        degrade(0, 0);
    }

    /** Whether something that is sent now gets through. */
    boolean carries(int from, int to) {
        return !cut.contains(new Route(from, to)) && dice.below(100) >= lossPercent;
    }

    void send(int from, int to, Runnable arrival) {
        if (carries(from, to)) {
            Route route = new Route(from, to);
            long dueMillis = time.elapsedMillis() + dice.between(0, maxDelayMillis);
            inFlight.add(new Packet(route, lastDueMillis.merge(route, dueMillis, Math::max), arrival));
        }
    }

    /** Delivers what is due at a node, and returns whether there was anything. */
    boolean deliverTo(int node) {
        int before = inFlight.size();
        for (Iterator<Packet> packets = inFlight.iterator(); packets.hasNext(); ) {
            Packet packet = packets.next();
            if (packet.route().to() == node && packet.dueMillis() <= time.elapsedMillis()) {
                packets.remove();
                packet.arrival().run();
            }
        }
        return inFlight.size() < before;
    }

    /** How long until the next message is due; {@link Long#MAX_VALUE} for ever. */
    long idleMillis() {
        return inFlight.stream()
                .mapToLong(packet -> packet.dueMillis() - time.elapsedMillis())
                .min()
                .orElse(Long.MAX_VALUE);
    }
}
