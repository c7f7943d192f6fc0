package io.millrace.server;

import io.millrace.node.NodeRunner;
import java.nio.file.Files;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "recover",
        description = {
            "Make a stopped member's data folder a lone node's, when a majority of its cluster is gone for good.",
            "What only the lost nodes had confirmed is lost. The other members' folders must be emptied before they run again."
        })
@SuppressWarnings("NullAway.Init")
final class RecoverCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Mixin
    private SettingFlags flags;

    @Option(
            names = "--accept-data-loss",
            required = true,
            description = "Confirms that the other nodes will not return.")
    private boolean accepted;

    @Override
    public void run() {
        ServerOptions options = flags.options(spec.commandLine());
        if (!accepted || !Files.isDirectory(options.data())) {
            throw new IllegalStateException(
                    accepted ? "there is no data folder at " + options.data() : "nothing was changed");
        }
        try (DataFolder folder = new DataFolder(options.data())) {
            NodeRunner.detach(folder.shard());
            // One run alone ends the old members' clients, and leaves a checkpoint beyond the old cluster's entries.
            try (NodeRunner alone = new NodeRunner(folder.shard(), options::node, null, false)) {
                alone.readyOrEnded().join();
            }
        }
        spec.commandLine()
                .getOut()
                .println(
                        options.data()
                                + " is now a lone node's folder. Serve it alone, or as the member with the lowest id in a new cluster.");
    }
}
