package io.millrace.engine.command;

/** Changes nothing. Answered by {@code Done}, after the effects of all earlier commands. */
public record Barrier() implements Command {
    @Override
    public Kind kind() {
        return Kind.BARRIER;
    }
}
