package io.millrace.store.table;

import io.millrace.store.disk.DamageException;

/** Where a shard keeps its table, and the table that is arriving from a peer to replace it. */
public interface TableFolder {
    /**
     * Opens the current table, or an empty one if there is none.
     *
     * @throws DamageException if it is corrupt or lacks files
     */
    TableFile open();

    /** Whether a table began to arrive, and has been neither promoted nor discarded. */
    boolean hasIncoming();

    /** Opens an empty incoming table in place of any earlier one, which a crash meanwhile does not make forgotten. */
    TableFile openIncoming();

    /** Atomically replaces the current table, even a damaged or missing one, by the incoming. Both must be closed. */
    void promoteIncoming();

    void discardIncoming();
}
