package io.millrace.engine.command;

/** Ends a client, its sessions and the queues that it owns. Always answered by {@code Disconnected}. */
public record Disconnect() implements Command {
    @Override
    public Kind kind() {
        return Kind.DISCONNECT;
    }
}
