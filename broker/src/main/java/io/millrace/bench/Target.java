package io.millrace.bench;

import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One queue on the broker under test. This is all that a run knows of a protocol. */
interface Target extends AutoCloseable {
    /** Makes the queue ready. Whatever breaks later, on a thread of the target's own, goes to {@code onFailure}. */
    void open(Consumer<BenchException> onFailure) throws InterruptedException;

    /** Opens a connection for sending. */
    Producer connectSender(int index);

    /** Opens a connection that offers each message to {@code accept}, and acknowledges those that it accepts. */
    void connectReceiver(int index, Predicate<byte[]> accept);

    /**
     * Drops every connection, and removes the queue if it was made for this run. Any thread may call this, more than
     * once, and it returns in bounded time whatever the broker does.
     */
    @Override
    void close();

    interface Producer {
        /**
         * Sends persistent messages and waits for the broker's answer to each, however long that takes.
         *
         * @return the positions in the batch of the messages that the broker refused
         */
        BitSet send(List<byte[]> batch) throws InterruptedException;
    }
}
