package io.millrace.journal.raft;

import io.millrace.journal.Membership;
import io.millrace.journal.Role;
import io.millrace.journal.Voter;
import java.util.Collections;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a node's {@link Role} current, and logs its changes. Any thread may call. */
final class Roles {
    private static final Logger LOG = LoggerFactory.getLogger(Roles.class);

    private final Set<Integer> listed;
    private volatile Role current = Role.NONE;

    /** @param listed the nodes that the settings name */
    Roles(Set<Integer> listed) {
        this.listed = listed;
    }

    Role current() {
        return current;
    }

    /** The nodes that a founder waits for, or none. It serves no client on its own if its settings name others. */
    Set<Integer> awaitedBy(Membership membership) {
        return membership.isSolitary() && listed.size() > 1 ? listed : Set.of();
    }

    synchronized void setLeader(int leader, long term) {
        Role before = current;
        if (leader != Role.NO_LEADER && (leader != before.leader() || term != before.term())) {
            LOG.info("Node {} leads, in term {}", leader, term);
        }
        current = new Role(leader, term, before.epoch() + 1, before.voters(), before.member());
    }

    synchronized void setMembership(Membership membership, Voter self) {
        Role before = current;
        boolean member = membership.includes(self) && awaitedBy(membership).isEmpty();
        current = new Role(
                before.leader(),
                before.term(),
                before.epoch(),
                Collections.unmodifiableSortedSet(membership.nodes()),
                member);
        if (member != before.member() || (member && !current.voters().equals(before.voters()))) {
            LOG.info("This node {}; the voters are {}", member ? "votes" : "does not vote", current.voters());
        }
    }
}
