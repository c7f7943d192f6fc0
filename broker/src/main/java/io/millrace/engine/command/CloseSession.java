package io.millrace.engine.command;

/** Ends a session and returns its leases. Always answered by {@code SessionClosed}. */
public record CloseSession() implements Command {
    @Override
    public Kind kind() {
        return Kind.CLOSE_SESSION;
    }
}
