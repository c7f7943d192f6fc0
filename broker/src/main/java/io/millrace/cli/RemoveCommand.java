package io.millrace.cli;

import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code millrace cluster remove}. */
@Command(name = "remove", description = "Take a node out of the voters, whether it runs or not.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class RemoveCommand implements Callable<Integer> {
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    record Removed(int removed) {}

    @Mixin
    private Output out;

    @Mixin
    private ClientFlags flags;

    @Parameters(paramLabel = "ID", converter = Arguments.NodeId.class, description = "The node.")
    private int node;

    @Override
    public Integer call() throws InterruptedException {
        flags.client(TIMEOUT).remove(node);
        out.either(new Removed(node), "Node " + node + " is no longer a member.");
        return ExitCode.OK;
    }
}
