package io.millrace.cli;

import io.millrace.admin.figures.StreamReport;
import io.millrace.admin.figures.Words;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "streams",
        description = "List the streams, or the partitions of one.",
        footer = {"%nExample:", "  millrace streams clicks"})
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class StreamsCommand implements Callable<Integer> {
    @Mixin
    private FigureFlags flags;

    @Mixin
    private Output out;

    @Parameters(arity = "0..1", paramLabel = "STREAM", description = "Default: a list.")
    private @Nullable String stream;

    @Override
    public Integer call() throws InterruptedException {
        if (stream == null) {
            flags.show(
                    "/api/streams" + flags.among(),
                    StreamReport.Page.class,
                    out,
                    page -> out.table(table(page.items())));
        } else {
            flags.show("/api/streams" + flags.at(stream), StreamReport.class, out, this::printOne);
        }
        return 0;
    }

    private void printOne(StreamReport report) {
        out.table(table(List.of(report)));
        Table table = new Table(">PARTITION", ">START", ">END", ">BYTES");
        report.partitions().forEach(each -> table.row(each.index(), each.start(), each.end(), each.bytes()));
        out.line("");
        out.table(table);
    }

    static Table table(List<StreamReport> streams) {
        Table table = new Table("VHOST", "STREAM", ">PARTITIONS", ">MESSAGES", ">BYTES", ">IN/S");
        streams.forEach(each -> table.row(
                each.vhost(),
                each.name(),
                each.partitionCount(),
                each.messages(),
                each.bytes(),
                Words.number(each.appendRate())));
        return table;
    }
}
