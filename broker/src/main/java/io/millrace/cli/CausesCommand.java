package io.millrace.cli;

import io.millrace.admin.browse.CauseApi;
import io.millrace.codec.PathSegment;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "causes",
        description = "Group dead letters by why they died.",
        footer = {"%nExamples:", "  millrace queue causes", "  millrace queue causes payments.dead"})
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class CausesCommand implements Callable<Integer> {
    @Mixin
    private ClientFlags flags;

    @Mixin
    private Output out;

    @Option(names = "--vhost", paramLabel = "NAME", defaultValue = "/", description = "Default: ${DEFAULT-VALUE}.")
    private String host;

    @Parameters(arity = "0..1", paramLabel = "QUEUE", description = "Default: all that hold dead letters.")
    private @Nullable String queue;

    @Override
    public Integer call() throws InterruptedException {
        AdminClient client = flags.client();
        CauseApi.Causes causes = queue == null
                ? client.call(
                        client.request(CauseApi.PATH + "/" + PathSegment.escape(host))
                                .GET(),
                        CauseApi.Causes.class)
                : new QueueClient(client, host, queue).get("causes", CauseApi.Causes.class);
        if (out.wantsJson()) {
            out.json(causes);
        } else if (causes.causes().isEmpty()) {
            out.line("No dead letter was found.");
        } else {
            Table table = new Table(">COUNT", "QUEUE", "SOURCE", "REASON", "LATEST", "EXAMPLE", "ERROR");
            causes.causes()
                    .forEach(cause -> table.row(
                            Words.count(cause.count()),
                            cause.queue(),
                            Words.orDash(cause.source()),
                            Words.orDash(cause.reason()),
                            Words.time(cause.lastMillis()),
                            cause.exampleRef(),
                            Words.orDash(cause.error())));
            out.table(table);
        }
        if (!causes.complete()) {
            out.remark("These counts are incomplete; they cover " + Words.messages(causes.examined()) + ".");
        }
        return ExitCode.OK;
    }
}
