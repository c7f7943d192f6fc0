package io.millrace.protocol.kafka.api;

import io.millrace.codec.Mixer;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.NodeView;
import io.millrace.engine.view.StreamView;
import io.netty.util.NetUtil;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The nodes that the clients of one listener are sent to. Any of them serves any partition; a leader only spreads the load. */
public final class Brokers {
    /** Readers see only what is committed, so no log is ever cut back, and there is nothing for an epoch to tell. */
    public static final int LEADER_EPOCH = 0;

    /** A lone node advertises this host to send each client to the address that the client has called. */
    public static final String ADDRESS_CALLED = "0.0.0.0";

    public record Broker(int id, String host, int port) {}

    private final int self;
    private final List<Integer> members;
    private final Map<Integer, Broker> live = new TreeMap<>();
    private final List<Integer> liveIds;

    Brokers(HostView host, Peer client) {
        this.self = client.node().id();
        this.members = host.nodes().stream().map(NodeView::node).toList();
        for (NodeView node : host.nodes()) {
            String endpoint = node.endpoints().get(client.listener());
            if (endpoint != null && client.node().isServing(node.node())) {
                String name = Utils.getHost(endpoint);
                if (name.equals(ADDRESS_CALLED)) {
                    name = NetUtil.toAddressString(client.localAddress().getAddress());
                }
                live.put(node.node(), new Broker(node.node(), name, Utils.getPort(endpoint)));
            }
        }
        this.liveIds = List.copyOf(live.keySet());
    }

    public Collection<Broker> live() {
        return live.values();
    }

    public @Nullable Broker find(@Nullable NodeView node) {
        return node == null ? null : live.get(node.node());
    }

    /** For what any node can do: that coordinator, or while it is dead and has no successor, the controller. */
    public @Nullable Broker findOrStandIn(@Nullable NodeView coordinator) {
        Broker own = find(coordinator);
        return own != null ? own : live.get(controller());
    }

    /** Clients add up the lists of all live nodes, so each group and each transaction must be in that of one. */
    public boolean isListedHere(@Nullable NodeView coordinator) {
        Broker lister = findOrStandIn(coordinator);
        return lister != null && lister.id() == self;
    }

    /** Where administrators' requests go, although any node takes them; or -1. */
    public int controller() {
        return liveIds.isEmpty() ? -1 : liveIds.get(0);
    }

    /** The first live node of its placement, or else its first replica while that is live; -1 if no node is. */
    public int leader(StreamView stream, int partition) {
        for (int placed : stream.placement().of(partition)) {
            if (live.containsKey(placed)) {
                return placed;
            }
        }
        int preferred = members.get(position(stream.id(), partition, members.size()));
        if (live.containsKey(preferred)) {
            return preferred;
        }
        return liveIds.isEmpty() ? -1 : liveIds.get(position(stream.id(), partition, liveIds.size()));
    }

    /** Every member, beginning with those of its placement. */
    public List<Integer> replicas(StreamView stream, int partition) {
        List<Integer> replicas = new ArrayList<>(members);
        Collections.rotate(replicas, -position(stream.id(), partition, members.size()));
        List<Integer> placed = stream.placement().of(partition);
        replicas.sort(Comparator.comparingInt(node -> placed.contains(node) ? placed.indexOf(node) : placed.size()));
        return replicas;
    }

    public List<Integer> members() {
        return members;
    }

    public List<Integer> inSync() {
        return liveIds;
    }

    public List<Integer> offline() {
        return members.stream().filter(member -> !live.containsKey(member)).toList();
    }

    private static int position(long streamId, int partition, int count) {
        return Math.floorMod((Mixer.mix(streamId) >>> 1) + partition, count);
    }
}
