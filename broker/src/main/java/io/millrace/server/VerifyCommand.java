package io.millrace.server;

import io.millrace.admin.Json;
import io.millrace.backup.Backup;
import io.millrace.backup.Meter;
import io.millrace.backup.Verification;
import io.millrace.codec.Printable;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "verify",
        description = "Check a backup, or a stopped server's data folder, for damage. It changes nothing.",
        footer = {"%nExample:", "  millrace verify /var/lib/millrace"})
@SuppressWarnings("NullAway.Init")
final class VerifyCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "The folder.")
    private Path folder;

    @Option(names = "--json", description = "Print JSON, for scripts.")
    private boolean json;

    @Override
    public Integer call() {
        Meter meter = new Meter(spec.commandLine().getErr()::println);
        Verification.Report report =
                Backup.isIn(folder) ? Verification.ofBackup(folder, meter) : DataFolder.verify(folder, meter);
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(Json.write(report));
        } else if (report.damage().isEmpty()) {
            out.println(folder + " is sound: " + Meter.size(report.bytes()) + ", up to batch " + report.batch() + ".");
        } else {
            report.damage().forEach(finding -> out.println(Printable.of(finding)));
        }
        out.flush();
        return report.damage().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
