package io.millrace.journal.peer;

import io.millrace.tls.PemFiles;
import java.net.InetAddress;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What an operator says about a node's cluster.
 *
 * @param addresses by node id, this node's among them
 * @param listenOn the address on which this node takes the others' connections, at its own entry's port
 * @param secret what every node must prove that it knows; if empty, only loopback addresses are heard or called
 * @param tls null if the nodes talk in clear text
 */
public record MeshSettings(
        int nodeId,
        SortedMap<Integer, PeerAddress> addresses,
        InetAddress listenOn,
        String secret,
        @Nullable PemFiles tls) {
    public static final int MAX_NODE_ID = 9_999;
    public static final int MAX_MEMBERS = 9;

    @Override
    public String toString() {
        return "node " + nodeId + " of " + addresses;
    }
}
