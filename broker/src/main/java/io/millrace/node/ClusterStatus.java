package io.millrace.node;

import java.util.List;

/**
 * A cluster as one of its nodes sees it. A lone node is a cluster of one.
 *
 * @param leader a node's id, or 0 while there is none
 * @param featureLevel what commands do now; it follows the lowest level among the members' releases
 * @param members by id, with the nodes that are known but do not vote
 */
public record ClusterStatus(int node, int leader, long term, int featureLevel, List<Member> members) {
    public enum Role {
        LEADER,
        FOLLOWER,
        /** It is fetching a checkpoint, because it is new, damaged or far behind. */
        CATCHING_UP,
        /** It runs, but is not among the voters. */
        NOT_A_MEMBER,
        UNREACHABLE
    }

    /**
     * One node.
     *
     * @param address empty for a lone node
     * @param ready whether it takes clients
     * @param lag how many batches it has yet to apply, or -1 if that is not known
     * @param featureLevel the highest that its release has, or 0 if that is not known
     * @param safeToStop whether a majority that is up to date would be left without it
     */
    public record Member(
            int id,
            String address,
            Role role,
            boolean votes,
            boolean ready,
            long lag,
            int featureLevel,
            boolean safeToStop) {}
}
