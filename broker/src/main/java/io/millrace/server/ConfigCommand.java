package io.millrace.server;

import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "config", description = "Check the settings, and list each with its value and its source.")
@SuppressWarnings("NullAway.Init")
final class ConfigCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Mixin
    private SettingFlags flags;

    @Option(names = "--explain", description = "Say what each setting means.")
    private boolean explain;

    @Override
    public void run() {
        flags.options(spec.commandLine());
        Settings settings = flags.settings();
        PrintWriter out = spec.commandLine().getOut();
        for (Setting setting : Setting.values()) {
            out.printf(
                    "%-48s %-20s %s%n",
                    setting.key(),
                    settings.show(setting).isEmpty() ? "\"\"" : settings.show(setting),
                    settings.source(setting));
            if (explain) {
                out.println("    " + setting.description());
            }
        }
        out.flush();
    }
}
