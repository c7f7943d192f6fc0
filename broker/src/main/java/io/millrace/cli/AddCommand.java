package io.millrace.cli;

import io.millrace.admin.MemberEntry;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code millrace cluster add}. */
@Command(name = "add", description = "Make a running node a voter, once it has caught up.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class AddCommand implements Callable<Integer> {
    private static final Duration TIMEOUT = Duration.ofHours(24);

    record Added(int added) {}

    @Mixin
    private Output out;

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
        out.remark("Adding node " + member.id() + " at " + member.address()
                + ". This waits for it to catch up, which may take long.");
        client.add(member);
        out.either(new Added(member.id()), "Node " + member.id() + " has caught up, and votes.");
        return ExitCode.OK;
    }
}
