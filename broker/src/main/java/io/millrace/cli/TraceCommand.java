package io.millrace.cli;

import io.millrace.admin.TraceApi;
import io.millrace.admin.TraceReport;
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
@Command(
        name = "trace",
        description = "Tell what happened to a message, even after it is gone.",
        footer = {
            "%nExamples:",
            "  millrace trace order-17",
            "  millrace trace --queue clicks --partition 2 --offset 1042"
        })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class TraceCommand implements Callable<Integer> {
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

    @Mixin
    private Output out;

    @Override
    public Integer call() throws InterruptedException {
        if (id == null ? queue == null || offset == null : queue != null || offset != null || partition != null) {
            throw new ParameterException(spec.commandLine(), "give either an ID, or --queue and --offset");
        }
        Query query = new Query()
                .with("id", id)
                .with("queue", queue)
                .with("partition", partition)
                .with("offset", offset)
                .with("vhost", virtualHost);
        AdminClient client = flags.client();
        TraceReport report =
                client.call(client.request(TraceApi.TRACE_PATH + query).GET(), TraceReport.class);

        if (out.wantsJson()) {
            out.json(report);
        } else {
            TraceText.lines(report).forEach(out::line);
        }
        if (report.messages().isEmpty()) {
            throw new IllegalStateException("no such message is in the activity log, which "
                    + (report.sinceMillis() == 0 ? "is empty" : "goes back to " + Words.time(report.sinceMillis())));
        }
        return ExitCode.OK;
    }
}
