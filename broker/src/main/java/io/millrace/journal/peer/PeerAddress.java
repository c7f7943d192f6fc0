package io.millrace.journal.peer;

/** Where a node listens for the others. The host is a name or a number, and is resolved at each connect. */
public record PeerAddress(String host, int port) {
    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
