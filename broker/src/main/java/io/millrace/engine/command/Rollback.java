package io.millrace.engine.command;

/** Forgets the staged settlements. Answered by {@code Done}. */
public record Rollback() implements Command {
    @Override
    public Kind kind() {
        return Kind.ROLLBACK;
    }
}
