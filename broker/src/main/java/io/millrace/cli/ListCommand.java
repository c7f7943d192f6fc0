package io.millrace.cli;

import io.millrace.admin.figures.QueueReport;
import io.millrace.admin.figures.StreamReport;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "list",
        description = "List the queues, with what waits in each and how fast it moves, and then the streams.",
        footer = {"%nExamples:", "  millrace queue list", "  millrace queue list orders --sort ready"})
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class ListCommand implements Callable<Integer> {
    record Listing(List<QueueReport> queues, List<StreamReport> streams) {}

    @Mixin
    private FigureFlags flags;

    @Mixin
    private Output out;

    @Option(names = "--sort", paramLabel = "FIGURE", description = QueueListing.ORDERS + " Default: name.")
    private String order = "name";

    @Parameters(arity = "0..1", paramLabel = "TEXT", description = "Only those whose names have this in them.")
    private String part = "";

    @Override
    public Integer call() throws InterruptedException {
        QueueReport.Page queues = QueueListing.fetch(flags, part, order, Long.MAX_VALUE);
        List<StreamReport> streams = flags.get("/api/streams" + flags.among(), StreamReport.Page.class).items().stream()
                .filter(stream -> stream.name().contains(part))
                .toList();
        if (out.wantsJson()) {
            out.json(new Listing(queues.items(), streams));
        } else {
            out.table(QueueListing.table(queues.items()));
            if (!streams.isEmpty()) {
                out.line("");
                out.table(StreamsCommand.table(streams));
            }
        }
        QueueListing.remarkOnTheRest(queues, out);
        return ExitCode.OK;
    }
}
