package io.millrace.journal.peer;

/**
 * Who a node is to the others.
 *
 * @param cluster drawn when a cluster is founded; {@link #NO_CLUSTER} until the node has founded or met one
 * @param folder drawn anew whenever the node has lost its votes or its journal, which makes it another voter
 */
public record Identity(long cluster, int node, int folder) {
    public static final long NO_CLUSTER = 0;

    public boolean hasCluster() {
        return cluster != NO_CLUSTER;
    }
}
