package io.millrace.cli;

import io.millrace.node.ClusterStatus;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code millrace cluster status}. */
@Command(name = "status", description = "Show the cluster as one node sees it.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class StatusCommand implements Callable<Integer> {

    @Mixin
    private ClientFlags flags;

    @Mixin
    private Output out;

    @Option(
            names = "--safe-to-stop",
            paramLabel = "ID",
            converter = Arguments.NodeId.class,
            description = "Exit with 0 only if that node is safe to stop.")
    private @Nullable Integer nodeToStop;

    @Override
    public Integer call() throws InterruptedException {
        ClusterStatus status = flags.client().status();
        if (out.wantsJson()) {
            out.json(status);
        } else {
            StatusTable.lines(status).forEach(out::line);
        }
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
