package io.millrace.cli;

import io.millrace.admin.figures.QueueReport;
import io.millrace.admin.figures.Words;
import java.util.ArrayList;
import java.util.List;

/** The list of queues and their figures, as {@code queue list} and {@code figures} show it. */
final class QueueListing {
    static final String ORDERS = "name, ready, oldest, arrived or utilization.";

    private static final int MAX_PER_PAGE = 10_000;

    private QueueListing() {}

    /**
     * Only a list by name goes on past its first page, since any other order changes between pages.
     *
     * @param part what their names must have in them
     */
    static QueueReport.Page fetch(FigureFlags flags, String part, String order, long limit)
            throws InterruptedException {
        List<QueueReport> queues = new ArrayList<>();
        QueueReport.Page page;
        do {
            Query query = flags.among()
                    .with("name", part)
                    .with("sort", order.equals("oldest") ? "oldest_millis" : order)
                    .with("limit", Math.min(limit - queues.size(), MAX_PER_PAGE))
                    .with("offset", queues.size());
            page = flags.get("/api/figures/queues" + query, QueueReport.Page.class);
            queues.addAll(page.items());
        } while (order.equals("name") && page.items().size() == MAX_PER_PAGE && queues.size() < limit);
        return new QueueReport.Page(page.total(), queues);
    }

    static void remarkOnTheRest(QueueReport.Page page, Output out) {
        int shown = page.items().size();
        if (shown < page.total()) {
            out.remark("These are " + shown + " of " + page.total() + " queues; "
                    + (shown < MAX_PER_PAGE ? "--limit shows more." : "'millrace queue list' shows all, by name."));
        }
    }

    static Table table(List<QueueReport> queues) {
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
                    oldest == null ? "-" : Words.duration(oldest.doubleValue()),
                    Words.number(each.rates().arrived()),
                    Words.number(each.rates().completed()),
                    each.consumers(),
                    each.paused() ? "paused" : busy == null ? "-" : Math.round(100 * busy) + "%");
        }
        return table;
    }
}
