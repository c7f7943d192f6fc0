package io.millrace.node;

import io.millrace.journal.Role;
import io.millrace.journal.peer.PeerAddress;
import io.millrace.journal.raft.RaftJournal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers an operator, from what the node has lately heard. */
final class Overview implements ClusterControl {
    /** A voter that has this many batches to go is not counted on to take over. Pulses alone lag by some hundred. */
    private static final long MAX_HEALTHY_LAG = 5_000;

    private final int self;
    private final Node node;
    private final @Nullable RaftJournal cluster;

    /** @param cluster null for a lone node */
    Overview(int self, Node node, @Nullable RaftJournal cluster) {
        this.self = self;
        this.node = node;
        this.cluster = cluster;
    }

    @Override
    public @Nullable String whyNotReady() {
        return node.whyNotReady();
    }

    @Override
    public ClusterStatus status() {
        return describe(self, node.view(), cluster == null ? Map.of() : cluster.addresses());
    }

    @Override
    public CompletableFuture<@Nullable Void> add(int id, PeerAddress address) {
        return change(id, address);
    }

    @Override
    public CompletableFuture<@Nullable Void> remove(int id) {
        return change(id, null);
    }

    static ClusterStatus describe(int self, Node.View view, Map<Integer, PeerAddress> addresses) {
        Role role = view.role();
        SortedSet<Integer> ids = new TreeSet<>(role.voters().isEmpty() ? addresses.keySet() : role.voters());
        ids.addAll(view.pulses().keySet());
        long front = view.pulses().values().stream()
                .mapToLong(PeerMessage.Pulse::index)
                .max()
                .orElse(0);
        Set<Integer> healthy = view.pulses().entrySet().stream()
                .filter(peer -> role.voters().contains(peer.getKey()) && isHealthy(peer.getValue(), front))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        List<ClusterStatus.Member> members = new ArrayList<>();
        for (int id : ids) {
            PeerMessage.Pulse pulse = view.pulses().get(id);
            boolean votes = role.voters().contains(id) && (pulse == null || pulse.votes());
            members.add(new ClusterStatus.Member(
                    id,
                    Objects.toString(addresses.get(id), ""),
                    roleOf(id, role, pulse),
                    votes,
                    pulse != null && pulse.ready(),
                    pulse == null || pulse.fetching() ? -1 : front - pulse.index(),
                    pulse == null ? 0 : pulse.featureLevel(),
                    !role.voters().contains(id)
                            || 2 * (healthy.size() - (healthy.contains(id) ? 1 : 0))
                                    > role.voters().size()));
        }
        return new ClusterStatus(self, role.leader(), role.term(), view.featureLevel(), members);
    }

    private static boolean isHealthy(PeerMessage.Pulse pulse, long front) {
        return pulse.ready() && pulse.votes() && front - pulse.index() <= MAX_HEALTHY_LAG;
    }

    private static ClusterStatus.Role roleOf(int id, Role role, PeerMessage.@Nullable Pulse pulse) {
        if (pulse == null) {
            return ClusterStatus.Role.UNREACHABLE;
        } else if (id == role.leader()) {
            return ClusterStatus.Role.LEADER;
        } else if (pulse.fetching() || (role.voters().contains(id) && !pulse.votes())) {
            return ClusterStatus.Role.CATCHING_UP;
        }
        return role.voters().contains(id) ? ClusterStatus.Role.FOLLOWER : ClusterStatus.Role.NOT_A_MEMBER;
    }

    private CompletableFuture<@Nullable Void> change(int id, @Nullable PeerAddress address) {
        return cluster == null
                ? CompletableFuture.failedFuture(
                        new IllegalStateException(
                                "this is a lone node; start it with --node-id and --cluster to make it the first member of a cluster"))
                : cluster.changeMembers(id, address);
    }
}
