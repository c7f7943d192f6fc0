package io.millrace.cli;

import io.millrace.admin.browse.MessageApi;
import io.millrace.admin.browse.MessageReport;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "browse",
        description = "List or search the messages of a queue or stream, without taking any.",
        footer = {
            "%nExamples:",
            "  millrace queue browse orders.dead",
            "  millrace queue browse orders --state in_flight",
            "  millrace queue browse clicks --text checkout --since 10m --json"
        })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class BrowseCommand implements Callable<Integer> {
    private static final int MAX_PER_PAGE = 1_000;
    private static final int BODY_WIDTH = 72;
    private static final int ID_WIDTH = 40;

    @Mixin
    private Subject subject;

    @Mixin
    private FilterFlags filter;

    @Mixin
    private Output out;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "COUNT",
            converter = Arguments.Positive.class,
            description = "How many to list. Default: 20.")
    private long count = 20;

    @Option(names = "--from", paramLabel = "REF", description = "Start at this message.")
    private String from = "";

    @Option(names = "--partition", paramLabel = "N", description = "Only this one of a stream.")
    private @Nullable Integer partition;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Arguments.Millis.class,
            description = "Only those that are younger than this.")
    private @Nullable Long ageMillis;

    @Override
    public Integer call() throws InterruptedException {
        QueueClient queue = subject.client();
        Long sinceMillis = ageMillis == null ? null : Math.max(0, System.currentTimeMillis() - ageMillis);
        Table table = new Table("REF", "STATE", "TIME", "ID", ">BYTES", "BODY");
        String cursor = from;
        long found = 0;
        long examined = 0;
        do {
            Query query = filter.query()
                    .with("cursor", cursor)
                    .with("limit", Math.min(count - found, MAX_PER_PAGE))
                    .with("partition", partition)
                    .with("since_millis", sinceMillis)
                    .with("body_bytes", out.wantsJson() ? MessageApi.MAX_BODY_BYTES : 4 * BODY_WIDTH);
            MessageApi.Page page = queue.get("messages" + query, MessageApi.Page.class);
            page.messages().forEach(message -> show(message, table));
            found += page.messages().size();
            examined += page.examined();
            cursor = page.cursor();
            if (page.timedOut()) {
                out.remark("Searched " + Words.messages(examined) + " so far, and found " + Words.count(found) + ".");
            }
        } while (!cursor.isEmpty() && found < count && !out.isBroken());

        if (found == 0) {
            out.remark("No message matches.");
        } else if (!out.wantsJson()) {
            out.table(table);
        }
        if (!cursor.isEmpty()) {
            out.remark("There may be more: --from " + cursor);
        }
        return ExitCode.OK;
    }

    private void show(MessageReport message, Table table) {
        if (out.wantsJson()) {
            out.json(message);
        } else {
            table.row(
                    message.ref(),
                    Words.of(message.state()),
                    Words.time(message.timeMillis()),
                    Words.shortened(Words.orDash(message.id()), ID_WIDTH),
                    message.bodySize(),
                    Words.shortened(Words.body(message), BODY_WIDTH));
        }
    }
}
