package io.millrace.journal;

import java.nio.ByteBuffer;

/** The order of everything that happens in a shard. One thread uses it. */
public interface Journal extends AutoCloseable {
    interface Listener {
        /** A batch is durable, and next in order. The bytes are valid during the call. */
        void committed(long index, ByteBuffer batch);
    }

    /** Gives the listener the committed batches after an index, and from then on each new one. */
    void start(long afterIndex, Listener listener);

    /** Asks for a batch to be committed. The bytes need only be valid during the call. */
    void propose(ByteBuffer batch);

    /** A checkpoint covers everything up to this index. */
    void release(long index);

    @Override
    void close();
}
