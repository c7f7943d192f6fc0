package io.millrace.journal.raft;

/** What the parts around JRaft tell their group, from any thread. */
interface GroupEvents {
    void onCommitted();

    void onSnapshotOffered();

    void onMembershipChanged();

    void onFailure(RuntimeException failure);

    /** Does something to the files, and returns whether it worked. If not, the group fails. */
    default boolean attempt(Runnable change) {
        try {
            change.run();
            return true;
        } catch (RuntimeException e) {
            onFailure(e);
            return false;
        }
    }
}
