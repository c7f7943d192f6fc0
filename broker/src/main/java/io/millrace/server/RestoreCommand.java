package io.millrace.server;

import io.millrace.backup.Backup;
import io.millrace.backup.Meter;
import io.millrace.journal.peer.MeshSettings;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "restore",
        description = {
            "Make an empty data folder from a backup, for a lone node or the first member of a new cluster.",
            "One member of a cluster is never restored: start it with an empty folder, and it catches up from the others."
        },
        footer = {"%nExample:", "  millrace restore /backups/monday --data /var/lib/millrace"})
@SuppressWarnings("NullAway.Init")
final class RestoreCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Mixin
    private SettingFlags flags;

    @Parameters(paramLabel = "BACKUP", description = "A folder that 'millrace backup' wrote.")
    private Path from;

    @Override
    public void run() {
        CommandLine command = spec.commandLine();
        ServerOptions options = flags.options(command);
        MeshSettings cluster = options.mesh();
        if (cluster != null && cluster.addresses().firstKey() != cluster.nodeId()) {
            throw new IllegalStateException(
                    "node " + cluster.nodeId() + " cannot be restored by itself; start it with an empty folder, and it"
                            + " catches up from the others. To restore the whole cluster, restore only node "
                            + cluster.addresses().firstKey());
        }
        try (DataFolder folder = new DataFolder(options.data())) {
            Backup backup = folder.restore(from, new Meter(command.getErr()::println));
            command.getOut()
                    .println(options.data() + " holds the backup of " + backup.time()
                            + ". Serve it alone, or as the lowest id of a new cluster whose other folders are empty.");
        }
    }
}
