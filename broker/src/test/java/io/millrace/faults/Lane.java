package io.millrace.faults;

import java.io.Closeable;
import java.util.List;
import java.util.function.Consumer;

/** A queue or topic as the clients of one protocol use it. Messages are texts. */
interface Lane {
    Sender sender(Member node) throws Exception;

    Receiver receiver(Member node) throws Exception;

    interface Sender extends Closeable {
        /** Returns once the broker has confirmed them all. */
        void send(List<String> texts) throws Exception;
    }

    interface Receiver extends Closeable {
        /** Waits up to a second for messages, shows them to the reader, and then acknowledges them. */
        void receive(Consumer<String> reader) throws Exception;
    }
}
