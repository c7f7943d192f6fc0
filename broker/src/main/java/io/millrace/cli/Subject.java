package io.millrace.cli;

import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which queue or stream is meant, and where. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class Subject {
    @Mixin
    private ClientFlags flags;

    @Option(names = "--vhost", paramLabel = "NAME", defaultValue = "/", description = "Default: ${DEFAULT-VALUE}.")
    private String host;

    @Parameters(index = "0", paramLabel = "QUEUE", description = "Its name.")
    private String queue;

    QueueClient client() {
        return new QueueClient(flags.client(), host, queue);
    }
}
