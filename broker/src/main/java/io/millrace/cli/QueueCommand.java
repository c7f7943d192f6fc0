package io.millrace.cli;

import io.millrace.admin.Json;
import io.millrace.admin.QueueApi;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code millrace queue}, with a method for each of its commands. */
@Command(name = "queue", description = "Show, pause, rewind or redrive a queue.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class QueueCommand {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** Which queue is meant, and where. */
    static final class Subject {
        @Mixin
        private ClientFlags flags;

        @Option(names = "--vhost", paramLabel = "NAME", defaultValue = "/", description = "Default: ${DEFAULT-VALUE}.")
        private String host;

        @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue.")
        private String queue;

        private QueueClient client() {
            return new QueueClient(flags.client(TIMEOUT), host, queue);
        }
    }

    static final class RedriveFlags {
        @Option(names = "--to", paramLabel = "QUEUE", description = "Move them all here, rather than back.")
        private String to = "";

        @Option(
                names = "--where",
                paramLabel = "HEADER=VALUE",
                description = "Move only those with this header. All must match.")
        private Map<String, String> where = new TreeMap<>();

        @Option(names = "--rate", paramLabel = "COUNT", description = "Messages a second. Default: no limit.")
        private int rate;

        @Option(
                names = "--every",
                paramLabel = "TIME",
                converter = Arguments.Millis.class,
                description = "Repeat with this period, until cancelled.")
        private long everyMillis;

        @Option(
                names = "--max-rounds",
                paramLabel = "COUNT",
                description = "Leave those that have been redriven this often. Default: no limit.")
        private int maxRounds;
    }

    @Spec
    private CommandSpec spec;

    @Command(description = "Show a queue's counts, whether it is paused, and its latest redrives.")
    void status(
            @Mixin Subject subject, @Option(names = "--json", description = "Print the status as JSON.") boolean json)
            throws InterruptedException {
        QueueApi.Status status = subject.client().status();
        if (json) {
            say(Json.write(status));
            return;
        }
        say(String.format(
                Locale.ROOT,
                "%d waiting, %d delayed, %d unacknowledged; consumers: %d.%s",
                status.waiting(),
                status.delayed(),
                status.unacknowledged(),
                status.consumers(),
                status.paused() ? " It is paused." : ""));
        status.redrives().forEach(this::say);
    }

    @Command(description = "Stop a queue's deliveries. It still takes messages.")
    void pause(@Mixin Subject subject) throws InterruptedException {
        subject.client().setPaused(true);
        say("The queue is paused.");
    }

    @Command(description = "Let a paused queue deliver again.")
    void resume(@Mixin Subject subject) throws InterruptedException {
        subject.client().setPaused(false);
        say("The queue delivers.");
    }

    @Command(description = "Move a queue with x-source-stream to another place in its stream.")
    void rewind(
            @Mixin Subject subject,
            @Option(
                            names = "--to",
                            required = true,
                            paramLabel = "POSITION",
                            description =
                                    "first, last, next, an offset, an age such as 2h or 7D, or a time such as 2030-01-31T12:00:00Z.")
                    String position)
            throws InterruptedException {
        subject.client().rewind(position);
        say("The queue goes on from " + position + ".");
    }

    @Command(description = "Start to move a queue's dead letters back to where each came from.")
    void redrive(@Mixin Subject subject, @Mixin RedriveFlags flags) throws InterruptedException {
        QueueApi.Plan plan =
                new QueueApi.Plan(flags.to, new TreeMap<>(flags.where), flags.rate, flags.everyMillis, flags.maxRounds);
        QueueApi.Progress started = subject.client().redrive(plan);
        say("Redrive " + started.id() + " has started; 'millrace queue status' shows its progress.");
    }

    @Command(name = "cancel-redrive", description = "End a queue's redrive. What it has moved stays moved.")
    void cancelRedrive(@Mixin Subject subject) throws InterruptedException {
        say(subject.client().cancelRedrive());
    }

    private void say(QueueApi.Progress redrive) {
        say(String.format(
                Locale.ROOT,
                "Redrive %d of %s is %s%s. It has moved %d; its latest pass found %d and has left %d.",
                redrive.id(),
                Instant.ofEpochSecond(redrive.startedMillis() / 1000),
                redrive.state().name().toLowerCase(Locale.ROOT),
                redrive.reason().isEmpty() ? "" : ": " + redrive.reason(),
                redrive.moved(),
                redrive.total(),
                redrive.left()));
    }

    private void say(String line) {
        PrintWriter out = spec.commandLine().getOut();
        out.println(Terminal.printable(line));
        out.flush();
    }
}
