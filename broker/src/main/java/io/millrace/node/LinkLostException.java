package io.millrace.node;

/** The client is gone, or the node has given it up. Nobody knows what became of its last commands. */
public final class LinkLostException extends RuntimeException {
    public LinkLostException() {
        super("the connection is lost", null, false, false);
    }
}
