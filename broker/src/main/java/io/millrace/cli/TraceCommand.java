package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.admin.Json;
import io.millrace.admin.TraceApi;
import io.millrace.admin.TraceReport;
import java.io.PrintWriter;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code millrace trace}. */
@Command(name = "trace", description = "Tell what happened to a message, even after it is gone.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class TraceCommand implements Callable<Integer> {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    @Spec
    private CommandSpec spec;

    @Mixin
    private ClientFlags flags;

    @Parameters(
            arity = "0..1",
            paramLabel = "ID",
            description = "A message id, correlation id or key, or the value of a traced header.")
    private @Nullable String id;

    @Option(names = "--queue", paramLabel = "NAME", description = "A queue or stream, to look in by --offset.")
    private @Nullable String queue;

    @Option(names = "--partition", paramLabel = "N", description = "Of that stream; 0 by default.")
    private @Nullable Integer partition;

    @Option(names = "--offset", paramLabel = "N", description = "The message's offset in --queue.")
    private @Nullable Long offset;

    @Option(names = "--vhost", paramLabel = "NAME", description = "By default all for an ID, and / for --queue.")
    private @Nullable String virtualHost;

    @Option(names = "--json", description = "Print the trace as JSON.")
    private boolean json;

    @Override
    public Integer call() throws InterruptedException {
        if (id == null ? queue == null || offset == null : queue != null || offset != null || partition != null) {
            throw new ParameterException(spec.commandLine(), "give either an ID, or --queue and --offset");
        }
        StringJoiner query = new StringJoiner("&", TraceApi.TRACE_PATH + "?", "");
        add(query, "id", id);
        add(query, "queue", queue);
        add(query, "partition", partition);
        add(query, "offset", offset);
        add(query, "vhost", virtualHost);
        AdminClient client = flags.client(TIMEOUT);
        TraceReport report = client.call(client.request(query.toString()).GET(), TraceReport.class);

        TraceText text = new TraceText(ZoneId.systemDefault());
        PrintWriter out = spec.commandLine().getOut();
        (json ? List.of(Terminal.printable(Json.write(report))) : text.lines(report)).forEach(out::println);
        out.flush();
        if (report.messages().isEmpty()) {
            throw new IllegalStateException("no such message is in the activity log, which "
                    + (report.sinceMillis() == 0 ? "is empty" : "goes back to " + text.time(report.sinceMillis())));
        }
        return ExitCode.OK;
    }

    private static void add(StringJoiner query, String name, @Nullable Object value) {
        if (value != null) {
            query.add(name + "=" + URLEncoder.encode(value.toString(), UTF_8));
        }
    }
}
