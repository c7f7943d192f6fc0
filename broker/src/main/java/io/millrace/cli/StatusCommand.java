package io.millrace.cli;

import io.millrace.admin.Json;
import io.millrace.node.ClusterStatus;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code millrace cluster status}. */
@Command(name = "status", description = "Show the cluster as one node sees it.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class StatusCommand implements Callable<Integer> {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    @Spec
    private CommandSpec spec;

    @Mixin
    private ClientFlags flags;

    @Option(names = "--json", description = "Print the status as JSON.")
    private boolean json;

    @Option(
            names = "--safe-to-stop",
            paramLabel = "ID",
            converter = Arguments.NodeId.class,
            description = "Exit with 0 only if that node is safe to stop.")
    private @Nullable Integer nodeToStop;

    @Override
    public Integer call() throws InterruptedException {
        ClusterStatus status = flags.client(TIMEOUT).status();
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(Terminal.printable(Json.write(status)));
        } else {
            StatusTable.lines(status).forEach(out::println);
        }
        out.flush();
        if (nodeToStop != null) {
            requireSafeToStop(status, nodeToStop);
        }
        return ExitCode.OK;
    }

    private static void requireSafeToStop(ClusterStatus status, int node) {
        ClusterStatus.Member member = status.members().stream()
                .filter(each -> each.id() == node)
                .findAny()
                .orElseThrow(() -> new IllegalStateException("the cluster has no node " + node));
        if (!member.safeToStop()) {
            throw new IllegalStateException(
                    "node " + node + " is not safe to stop: no majority that is up to date would be left");
        }
    }
}
