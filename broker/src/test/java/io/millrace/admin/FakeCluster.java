package io.millrace.admin;

import io.millrace.journal.peer.PeerAddress;
import io.millrace.node.ClusterControl;
import io.millrace.node.ClusterStatus;
import io.millrace.node.ClusterStatus.Member;
import io.millrace.node.ClusterStatus.Role;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Gives the answers that a test sets, and notes the changes that it is asked for. */
public final class FakeCluster implements ClusterControl {
    public final List<String> changes = new CopyOnWriteArrayList<>();
    public volatile String whyNotReady;
    public volatile CompletableFuture<Void> outcome = CompletableFuture.completedFuture(null);
    public volatile ClusterStatus status = new ClusterStatus(
            2,
            1,
            7,
            1,
            List.of(
                    new Member(1, "one:25672", Role.LEADER, true, true, 0, 2, false),
                    new Member(2, "[::1]:25682", Role.CATCHING_UP, true, false, 1200, 1, true),
                    new Member(3, "three:25672", Role.UNREACHABLE, false, false, -1, 0, true)));

    @Override
    public String whyNotReady() {
        return whyNotReady;
    }

    @Override
    public ClusterStatus status() {
        return status;
    }

    @Override
    public CompletableFuture<Void> add(int node, PeerAddress address) {
        changes.add("add " + node + "@" + address);
        return outcome;
    }

    @Override
    public CompletableFuture<Void> remove(int node) {
        changes.add("remove " + node);
        return outcome;
    }
}
