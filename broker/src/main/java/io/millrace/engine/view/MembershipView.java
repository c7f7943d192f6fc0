package io.millrace.engine.view;

import io.millrace.engine.command.group.GroupType;
import java.util.Collection;

/** What groups of all types tell about their members. A check that fails throws the refusal that a request would get. */
public interface MembershipView {
    /** Stored by position. */
    enum State {
        EMPTY,
        /** A classic group waits for its members to join the next generation. */
        JOINING,
        /** It waits for its leader's assignment. */
        SYNCING,
        /** The partitions have yet to be divided among the present members. */
        ASSIGNING,
        /** Some member has not reached its target. */
        RECONCILING,
        STABLE
    }

    GroupType type();

    State state();

    /** Empty for a group that only ever held offsets. */
    String protocolType();

    /** All who have a session, in the order of their ids, also those who so far have only been given an id. */
    Collection<? extends MemberView> sessions();

    /** Checks one who asks for offsets as a member. */
    void checkReader(String memberId, int epoch);
}
