package io.millrace.cli;

import io.millrace.admin.TraceApi;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code millrace activity}. */
@Command(
        name = "activity",
        description = "List the latest administrative changes and failed logins, the newest first.",
        footer = {"%nExample:", "  millrace activity --limit 200"})
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class ActivityCommand implements Callable<Integer> {
    @Mixin
    private FigureFlags flags;

    @Mixin
    private Output out;

    @Option(names = "--limit", paramLabel = "COUNT", description = "Up to 1,000. Default: 50.")
    private int limit = 50;

    @Override
    public Integer call() throws InterruptedException {
        flags.show(TraceApi.NOTES_PATH + flags.among().with("limit", limit), TraceApi.Notes.class, out, this::print);
        return ExitCode.OK;
    }

    private void print(TraceApi.Notes activity) {
        Table table = new Table("TIME", "VHOST", "WHO", "WHAT");
        for (TraceApi.Note note : activity.notes()) {
            table.row(
                    Words.time(note.timeMillis()),
                    Words.orDash(note.virtualHost()),
                    Words.orDash(note.actor()),
                    note.text());
        }
        out.table(table);
    }
}
