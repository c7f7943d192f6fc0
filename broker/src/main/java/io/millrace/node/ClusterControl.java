package io.millrace.node;

import io.millrace.journal.peer.PeerAddress;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What an operator can ask of a node. Any thread may call, and no call blocks. */
public interface ClusterControl {
    /** Why the node takes no clients now, or null if it does. */
    @Nullable
    String whyNotReady();

    ClusterStatus status();

    /**
     * Makes a running node a voter. It completes once the node has caught up and votes, which may take long; or with an
     * {@link IllegalStateException} that tells the operator why not.
     */
    CompletableFuture<@Nullable Void> add(int node, PeerAddress address);

    /** Takes a node out of the voters, whether it runs or not. It fails as {@link #add} does. */
    CompletableFuture<@Nullable Void> remove(int node);
}
