package io.millrace.node;

import io.millrace.journal.Journal;
import io.millrace.store.Store;

/**
 * How much memory and disk each part of a node may use. None of them changes what a command does.
 *
 * @param unsavedBytes a checkpoint starts when it would free this much memory
 * @param journalBytes or when the journal has grown by this much
 * @param checkpointMillis or when a change has been unsaved for this long
 * @param objectsPerSlice how many objects a checkpoint handles between two batches
 * @param batchBytes a batch takes no more commands once it weighs this much
 * @param inboundBytes for commands that wait for the journal, and large messages on their way in; as much again for
 *     open transactions
 * @param outboundBytes for deliveries that wait for their sockets
 * @param diskReserveBytes publishers are blocked when less of the disk is free
 */
public record Budgets(
        long unsavedBytes,
        long journalBytes,
        long checkpointMillis,
        int objectsPerSlice,
        int batchBytes,
        long inboundBytes,
        long outboundBytes,
        long diskReserveBytes,
        Store.Sizes store,
        Journal.Sizes journal) {

    private static final long MIB = 1 << 20;

    /**
     * Scales the budgets down for a small heap or disk.
     *
     * @param diskReserveBytes 0 for just what the journal, a checkpoint and a merge need
     */
    public static Budgets forMachine(long heapBytes, long diskBytes, long diskReserveBytes) {
        long journalBytes = Math.max(MIB, Math.min(64 * MIB, diskBytes / 32));
        long unsavedBytes = Math.min(heapBytes / 14, journalBytes);
        return new Budgets(
                unsavedBytes,
                journalBytes,
                5_000,
                250,
                (int) MIB,
                heapBytes / 8,
                heapBytes / 4,
                diskReserveBytes > 0 ? diskReserveBytes : 8 * journalBytes,
                new Store.Sizes(Math.min(heapBytes / 16, 256 * MIB), Math.min(8 * MIB, unsavedBytes / 2)),
                new Journal.Sizes(Math.max(MIB, journalBytes / 8), 10, Math.min(1024 * MIB, diskBytes / 8)));
    }
}
