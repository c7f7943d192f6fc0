package io.millrace.engine.command;

/** Answered by {@code Done}. */
public record OpenSession() implements Command {
    @Override
    public Kind kind() {
        return Kind.OPEN_SESSION;
    }
}
