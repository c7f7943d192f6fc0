package io.millrace.journal.peer;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The authenticated connections, at most one to and one from each node. It changes on the loop alone. */
final class Contacts {
    private final Map<Integer, Connection> inbound = new HashMap<>();
    private final Map<Integer, Connection> outbound = new HashMap<>();
    private volatile Map<Integer, Identity> peers = Map.of();
    private volatile Set<Integer> reachable = Set.of();
    private Mesh.@Nullable Listener listener;

    void reportTo(Mesh.@Nullable Listener listener) {
        this.listener = listener;
    }

    Map<Integer, Identity> peers() {
        return peers;
    }

    boolean canReach(int node) {
        return reachable.contains(node);
    }

    @Nullable
    Conversation conversationWith(int node) {
        Connection connection = outbound.get(node);
        return connection == null ? null : connection.conversation();
    }

    void addInbound(Connection connection) {
        add(connection, inbound, outbound);
    }

    void addOutbound(Connection connection) {
        add(connection, outbound, inbound);
    }

    void remove(Connection connection) {
        int node = connection.peer().node();
        boolean lost = inbound.remove(node, connection);
        if (lost || outbound.remove(node, connection)) {
            publish();
        }
        if (lost) {
            tell(told -> told.onLost(node));
        }
    }

    private void add(Connection connection, Map<Integer, Connection> sameWay, Map<Integer, Connection> otherWay) {
        Identity peer = connection.peer();
        Connection older = sameWay.put(peer.node(), connection);
        if (older != null) {
            older.close(Ending.routine("a newer connection replaces it"));
        }
        Connection opposite = otherWay.get(peer.node());
        if (opposite != null && !opposite.peer().equals(peer)) {
            opposite.close(Ending.routine("the other end has a new identity"));
        }
        publish();
    }

    private void publish() {
        Map<Integer, Identity> current = new TreeMap<>();
        inbound.forEach((node, connection) -> current.put(node, connection.peer()));
        outbound.forEach((node, connection) -> current.put(node, connection.peer()));
        if (!current.equals(peers) || !outbound.keySet().equals(reachable)) {
            peers = Collections.unmodifiableMap(current);
            reachable = Set.copyOf(outbound.keySet());
            tell(Mesh.Listener::onPeersChanged);
        }
    }

    private void tell(Consumer<Mesh.Listener> news) {
        Mesh.Listener told = listener;
        if (told != null) {
            Callbacks.run(() -> news.accept(told));
        }
    }
}
