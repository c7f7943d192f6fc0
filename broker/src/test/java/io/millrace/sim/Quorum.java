package io.millrace.sim;

import io.millrace.journal.Membership;
import io.millrace.journal.Voter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Majorities, which during a change of members both groups must have. */
final class Quorum {
    private Quorum() {}

    static Set<Voter> everyone(Membership membership) {
        Set<Voter> all = new LinkedHashSet<>(membership.voters());
        all.addAll(membership.outgoing());
        return all;
    }

    static boolean agrees(Membership membership, Predicate<Voter> agrees) {
        return isMajority(membership.voters(), agrees)
                && (membership.outgoing().isEmpty() || isMajority(membership.outgoing(), agrees));
    }

    private static boolean isMajority(List<Voter> voters, Predicate<Voter> agrees) {
        int count = 0;
        for (Voter voter : voters) {
            count += agrees.test(voter) ? 1 : 0;
        }
        return 2 * count > voters.size();
    }
}
