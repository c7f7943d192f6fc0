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
        footer = {"%nExample:", "  millrace figures --sort oldest_millis"})
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class FiguresCommand implements Callable<Integer> {
    @Mixin
    private FigureFlags flags;

    @Mixin
    private Output out;

    @Parameters(arity = "0..1", paramLabel = "QUEUE", description = "Default: a list.")
    private @Nullable String queue;

    @Option(
            names = "--sort",
            paramLabel = "FIGURE",
            description = "name, ready, oldest_millis, arrived or utilization. Default: ready.")
    private String sort = "ready";

    @Option(names = "--limit", paramLabel = "COUNT", description = "Default: 50.")
    private int limit = 50;

    @Override
    public Integer call() throws InterruptedException {
        if (queue == null) {
            Query query = flags.among().with("sort", sort).with("limit", limit);
            flags.show("/api/figures/queues" + query, QueueReport.Page.class, out, this::printPage);
        } else {
            flags.show("/api/queues" + flags.at(queue) + "/figures", QueueReport.class, out, this::printOne);
        }
        return 0;
    }

    private void printPage(QueueReport.Page page) {
        print(page.items());
        if (page.total() > page.items().size()) {
            out.remark("These are " + page.items().size() + " of " + page.total() + " queues; --limit shows more.");
        }
    }

    private void printOne(QueueReport report) {
        print(List.of(report));
        Table table = new Table("TIME", ">SAMPLES", ">MEAN", ">P50", ">P95", ">P99");
        addTimes(table, "wait", report.waiting());
        addTimes(table, "service", report.service());
        out.line("");
        out.table(table);
    }

    private void print(List<QueueReport> queues) {
        Table table = new Table(
                "VHOST",
                "QUEUE",
                ">READY",
                ">UNACKED",
                ">DELAYED",
                ">OLDEST",
                ">IN/S",
                ">DONE/S",
                ">CONSUMERS",
                ">BUSY");
        for (QueueReport each : queues) {
            Long oldest = each.oldestMillis();
            Double busy = each.utilization();
            table.row(
                    each.vhost(),
                    each.name(),
                    each.ready(),
                    each.unacknowledged(),
                    each.delayed(),
                    oldest == null ? "-" : duration(oldest),
                    Words.number(each.rates().arrived()),
                    Words.number(each.rates().completed()),
                    each.consumers(),
                    each.paused() ? "paused" : busy == null ? "-" : Math.round(100 * busy) + "%");
        }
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
