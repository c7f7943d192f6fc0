package io.millrace.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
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
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int MAX_PER_PAGE = 500;

    enum Order {
        NAME,
        READY,
        OLDEST
    }

    record Items(List<JsonNode> items) {}

    record Listing(List<JsonNode> queues, List<JsonNode> streams) {}

    @Mixin
    private ClientFlags flags;

    @Mixin
    private Output out;

    @Option(names = "--vhost", paramLabel = "NAME", defaultValue = "/", description = "Default: ${DEFAULT-VALUE}.")
    private String host;

    @Option(names = "--sort", paramLabel = "KEY", description = "name, ready or oldest. Default: name.")
    private Order order = Order.NAME;

    @Parameters(arity = "0..1", paramLabel = "TEXT", description = "Only those whose names have this in them.")
    private String part = "";

    @Override
    public Integer call() throws InterruptedException {
        AdminClient client = flags.client(TIMEOUT);
        Listing listing = new Listing(
                queues(client),
                items(client, "/api/streams" + new Query().with("vhost", host)).stream()
                        .filter(stream -> stream.path("name").asText().contains(part))
                        .toList());
        if (out.wantsJson()) {
            out.json(listing);
            return ExitCode.OK;
        }
        out.table(tableOfQueues(listing.queues()));
        if (!listing.streams().isEmpty()) {
            out.line("");
            out.table(tableOfStreams(listing.streams()));
        }
        return ExitCode.OK;
    }

    /** Pages come by name, since any other order changes between them. */
    private List<JsonNode> queues(AdminClient client) throws InterruptedException {
        List<JsonNode> queues = new ArrayList<>();
        List<JsonNode> page;
        do {
            page = items(
                    client,
                    "/api/figures/queues"
                            + new Query()
                                    .with("vhost", host)
                                    .with("name", part)
                                    .with("limit", MAX_PER_PAGE)
                                    .with("offset", queues.size()));
            queues.addAll(page);
        } while (page.size() == MAX_PER_PAGE);
        if (order != Order.NAME) {
            String field = order == Order.READY ? "ready" : "oldest_millis";
            queues.sort(Comparator.comparingLong(queue -> -queue.path(field).asLong()));
        }
        return queues;
    }

    private static List<JsonNode> items(AdminClient client, String target) throws InterruptedException {
        return client.call(client.request(target).GET(), Items.class).items();
    }

    private static Table tableOfQueues(List<JsonNode> queues) {
        Table table =
                new Table("QUEUE", ">READY", ">IN FLIGHT", ">DELAYED", ">OLDEST", ">CONSUMERS", ">IN/S", ">OUT/S", "");
        for (JsonNode queue : queues) {
            table.row(
                    queue.path("name").asText(),
                    count(queue, "ready"),
                    count(queue, "unacknowledged"),
                    count(queue, "delayed"),
                    !queue.hasNonNull("oldest_millis")
                            ? "-"
                            : Words.duration(queue.path("oldest_millis").asLong()),
                    count(queue, "consumers"),
                    rate(queue.path("rates").path("arrived")),
                    rate(queue.path("rates").path("completed")),
                    queue.path("paused").asBoolean() ? "paused" : "");
        }
        return table;
    }

    private static Table tableOfStreams(List<JsonNode> streams) {
        Table table = new Table("STREAM", ">PARTITIONS", ">MESSAGES", ">BYTES", ">IN/S");
        for (JsonNode stream : streams) {
            table.row(
                    stream.path("name").asText(),
                    count(stream, "partition_count"),
                    count(stream, "messages"),
                    count(stream, "bytes"),
                    rate(stream.path("append_rate")));
        }
        return table;
    }

    private static String count(JsonNode item, String field) {
        return Words.count(item.path(field).asLong());
    }

    private static String rate(JsonNode perSecond) {
        return String.format(Locale.ROOT, "%.1f", perSecond.asDouble());
    }
}
