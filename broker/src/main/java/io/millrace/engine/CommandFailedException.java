package io.millrace.engine;

/** A command could not be applied, and the state in memory can no longer be trusted. */
public final class CommandFailedException extends RuntimeException {
    private final String command;

    CommandFailedException(String command, String what, RuntimeException cause) {
        super("command " + command + " (" + what + ") failed: " + cause.getMessage(), cause);
        this.command = command;
    }

    /** The name by which an operator can have it skipped: its batch's index, and its place in that batch. */
    public String command() {
        return command;
    }
}
