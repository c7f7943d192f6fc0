package io.millrace.protocol.amqp10;

import io.millrace.node.Link;

/** Counts the transfers that one connection holds because a session's window is shut. The node counts them against its memory. */
final class Backlog {
    /** Past this, no effects are taken, so the connection's other sessions wait as well. */
    private static final long MAX_BYTES = 8 << 20;

    private final Link link;
    private final Runnable wake;
    private long bytes;
    private boolean closed;
    private Runnable release = () -> {};

    Backlog(Link link, Runnable wake) {
        this.link = link;
        this.wake = wake;
    }

    boolean hasRoom() {
        return bytes < MAX_BYTES;
    }

    void add(long change) {
        if (!closed) {
            boolean wasFull = !hasRoom();
            bytes += change;
            Runnable earlier = release;
            release = link.holdForSending(bytes);
            earlier.run();
            if (wasFull && hasRoom()) {
                wake.run();
            }
        }
    }

    void close() {
        add(-bytes);
        closed = true;
    }
}
