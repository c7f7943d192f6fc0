package io.millrace.server;

import io.millrace.cli.AddCommand;
import io.millrace.cli.RemoveCommand;
import io.millrace.cli.StatusCommand;
import picocli.CommandLine.Command;

@Command(
        name = "cluster",
        description = "Show a cluster, or change its members.",
        subcommands = {StatusCommand.class, AddCommand.class, RemoveCommand.class, RecoverCommand.class})
final class ClusterCommand {}
