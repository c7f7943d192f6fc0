package io.millrace.journal;

import java.util.Collections;
import java.util.SortedSet;

/**
 * A node's place in its cluster.
 *
 * @param leader a node's id, or {@link #NO_LEADER}
 * @param epoch changes whenever the leader does, or may have lost proposals
 * @param voters by node id
 * @param member whether this node votes, in a cluster whose founders have all joined
 */
public record Role(int leader, long term, long epoch, SortedSet<Integer> voters, boolean member) {
    public static final int NO_LEADER = 0;
    public static final Role NONE = new Role(NO_LEADER, 0, 0, Collections.emptySortedSet(), false);
}
