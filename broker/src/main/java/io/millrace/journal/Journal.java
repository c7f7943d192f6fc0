package io.millrace.journal;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The order of everything that happens in a shard, and the way to the other nodes that hold it. One thread at a time
 * uses it. Buffers change hands for good: nobody writes to one that was passed in or out.
 */
public interface Journal extends AutoCloseable {
    /** Called from any thread. */
    interface Listener {
        /** There may be another role, or a need for a checkpoint. */
        void onChange();

        /** There is more to read. */
        void onCommit();

        void onMessage(int node, ByteBuffer message);

        /** The journal can do no more. */
        void onFailure(Throwable failure);
    }

    interface Opener {
        /** Opens the journal beside a store whose checkpoint is at this index. */
        Journal open(long checkpointIndex, Sizes sizes, Listener listener);
    }

    /** The scale of a journal. It grows to {@code keptBytes} for the sake of a node that is away. */
    record Sizes(long fileBytes, int maxSpareFiles, long keptBytes) {}

    /**
     * The batch at an index, or null unless it is committed and on this node's disk. It is empty where consensus has
     * used the index for itself.
     */
    @Nullable
    ByteBuffer read(long index);

    /** For the leader. The batch is committed, or else the role's epoch changes. */
    void propose(ByteBuffer batch);

    /** From any thread: returns once all that could be read before the call is synced. It is at once, but in express mode. */
    default void awaitSync() {}

    Role role();

    /**
     * Frees what nobody needs.
     *
     * @param checkpointIndex a checkpoint of this node covers everything up to here
     * @param othersIndex the other members have come at least this far
     */
    void release(long checkpointIndex, long othersIndex);

    /** The journal goes on only after a checkpoint at this index or a later one. */
    long neededCheckpoint();

    /** Whether other nodes hold what this one holds. */
    boolean hasPeers();

    /** From any thread. Messages to a node keep their order, but any may be lost. */
    void send(int node, ByteBuffer message);

    /** For the leader: these nodes should hear of each commit at once. The others may hear of it with the next batch. */
    default void tellOfCommits(List<Integer> nodes) {}

    /** For the leader: tries to make that node the leader. */
    void handOver(int node);

    @Override
    void close();
}
