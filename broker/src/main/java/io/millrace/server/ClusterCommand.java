package io.millrace.server;

import io.millrace.admin.AddCommand;
import io.millrace.admin.RemoveCommand;
import io.millrace.admin.StatusCommand;
import picocli.CommandLine.Command;

@Command(
        name = "cluster",
        description = "Show a cluster, or change its members.",
        subcommands = {StatusCommand.class, AddCommand.class, RemoveCommand.class, RecoverCommand.class})
final class ClusterCommand {}
