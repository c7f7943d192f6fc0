package io.millrace.cli;

import io.millrace.admin.figures.QueueReport;
import io.millrace.admin.figures.Words;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "figures",
        description = "Show the depth, rates, waits and utilization of queues.",
        footer = {"%nExample:", "  millrace figures --sort oldest"})
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class FiguresCommand implements Callable<Integer> {
    @Mixin
    private FigureFlags flags;

    @Mixin
    private Output out;

    @Parameters(arity = "0..1", paramLabel = "QUEUE", description = "Default: a list.")
    private @Nullable String queue;

    @Option(names = "--sort", paramLabel = "FIGURE", description = QueueListing.ORDERS + " Default: ready.")
    private String sort = "ready";

    @Option(names = "--limit", paramLabel = "COUNT", converter = Arguments.Positive.class, description = "Default: 50.")
    private long limit = 50;

    @Override
    public Integer call() throws InterruptedException {
        if (queue == null) {
            QueueReport.Page page = QueueListing.fetch(flags, "", sort, limit);
            out.either(page, QueueListing.table(page.items()));
            QueueListing.remarkOnTheRest(page, out);
        } else {
            flags.show("/api/queues" + flags.at(queue) + "/figures", QueueReport.class, out, this::printOne);
        }
        return 0;
    }

    private void printOne(QueueReport report) {
        out.table(QueueListing.table(List.of(report)));
        Table table = new Table("TIME", ">SAMPLES", ">MEAN", ">P50", ">P95", ">P99");
        addTimes(table, "wait", report.waiting());
        addTimes(table, "service", report.service());
        out.line("");
        out.table(table);
    }

    private static void addTimes(Table table, String name, QueueReport.@Nullable Durations times) {
        if (times == null) {
            table.row(name, 0, "-", "-", "-", "-");
        } else {
            table.row(
                    name,
                    times.samples(),
                    Words.duration(times.meanMillis()),
                    duration(times.p50Millis()),
                    duration(times.p95Millis()),
                    duration(times.p99Millis()));
        }
    }

    private static String duration(long millis) {
        return Words.duration((double) millis);
    }
}
