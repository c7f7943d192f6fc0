package io.millrace.cli;

import io.millrace.admin.MemberEntry;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code millrace cluster add}. */
@Command(name = "add", description = "Make a running node a voter, once it has caught up.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class AddCommand implements Callable<Integer> {
    private static final Duration TIMEOUT = Duration.ofHours(24);

    @Spec
    private CommandSpec spec;

    @Mixin
    private ClientFlags flags;

    @Parameters(
            paramLabel = "ID@HOST:PORT",
            converter = Arguments.Member.class,
            description = "The node, and its cluster port.")
    private MemberEntry member;

    @Override
    public Integer call() throws InterruptedException {
        AdminClient client = flags.client(TIMEOUT);
        PrintWriter out = spec.commandLine().getOut();
        out.println("Adding node " + member.id() + " at " + member.address()
                + ". This waits for it to catch up, which may take long.");
        out.flush();
        client.add(member);
        out.println("Node " + member.id() + " has caught up, and votes.");
        out.flush();
        return ExitCode.OK;
    }
}
