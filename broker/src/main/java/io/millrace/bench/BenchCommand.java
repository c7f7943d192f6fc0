package io.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code millrace bench}: reads the options, runs the workload and prints its report. */
@Command(
        name = "bench",
        description = "Measure an AMQP 0-9-1, Kafka or SQS broker with the mqperf workload.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer =
                "%nA TIME is written as 30, 30s, 2m or 500ms. The exit status is 1 if any message is nacked, lost or duplicated.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class BenchCommand implements Callable<Integer> {
    private static final int MAX_CLIENTS = 1000;
    private static final int MAX_MESSAGE_BYTES = 128 << 20;
    private static final int MAX_QUEUE_NAME_BYTES = 255;

    @Spec
    private CommandSpec spec;

    @Option(
            names = "--url",
            paramLabel = "URL",
            defaultValue = "amqp://127.0.0.1:5672",
            converter = UrlConverter.class,
            description =
                    "The broker: amqp://, kafka:// or, for SQS, http://. Repeat it to spread the clients over a cluster."
                            + " Default: ${DEFAULT-VALUE}, as guest.")
    private List<Endpoint> endpoints;

    @Option(
            names = "--senders",
            paramLabel = "N",
            defaultValue = "1",
            description = "Sending connections. Default: ${DEFAULT-VALUE}.")
    private int senders;

    @Option(
            names = "--receivers",
            paramLabel = "N",
            description = "Receiving connections. Default: as many as senders.")
    private @Nullable Integer receivers;

    @Option(
            names = "--batch",
            paramLabel = "N|MIN-MAX",
            defaultValue = "1-10",
            converter = BatchConverter.class,
            description = "Messages in each confirmed batch. Default: ${DEFAULT-VALUE}.")
    private BatchSize batch;

    @Option(
            names = "--size",
            paramLabel = "BYTES",
            defaultValue = "100",
            description = "Size of a message. Default: ${DEFAULT-VALUE}.")
    private int messageBytes;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Messages a second from all senders together. Default: as many as the broker confirms.")
    private @Nullable Integer rate;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            defaultValue = "30s",
            converter = TimeConverter.class,
            description = "How long to measure. Default: ${DEFAULT-VALUE}.")
    private Duration duration;

    @Option(
            names = {"--warmup", "--warm-up"},
            paramLabel = "TIME",
            defaultValue = "5s",
            converter = TimeConverter.class,
            description = "How long to run before that. Default: ${DEFAULT-VALUE}.")
    private Duration warmUp;

    @Option(
            names = "--queue",
            paramLabel = "NAME",
            description = "An idle queue or topic to use and keep. Default: a new one, removed afterwards.")
    private @Nullable String queueName;

    @Option(
            names = "--queue-type",
            paramLabel = "TYPE",
            description = "For AMQP: quorum or classic. Default: quorum, for a new queue.")
    private AmqpQueue.@Nullable Type queueType;

    @Option(
            names = "--prefetch",
            paramLabel = "N",
            defaultValue = "100",
            description = "For AMQP: what a receiver may hold, or 0 for no limit. Default: ${DEFAULT-VALUE}.")
    private int prefetch;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            defaultValue = "10s",
            converter = TimeConverter.class,
            description = "How long to wait for a silent broker. Default: ${DEFAULT-VALUE}.")
    private Duration timeout;

    @Option(names = "--json", description = "Print the report as JSON.")
    private boolean json;

    @Override
    public Integer call() throws InterruptedException {
        Workload workload = workload();
        PrintWriter err = spec.commandLine().getErr();
        Target target = target(workload, err::println);
        // So that Ctrl-C also removes the queue.
        Runtime.getRuntime().addShutdownHook(new Thread(target::close, "bench-cleanup"));
        try (target) {
            print(new Run(workload, target, err).measure());
        }
        return ExitCode.OK;
    }

    private void print(Report report) {
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            report.printJson(out);
        } else {
            report.printText(out);
        }
        if (!report.counts().flawless()) {
            throw new BenchException(
                    "not every message arrived once: " + report.counts().flaws());
        }
    }

    private Workload workload() {
        int receiverCount = Objects.requireNonNullElse(receivers, senders);
        requireWithin("--senders", senders, 1, MAX_CLIENTS);
        requireWithin("--receivers", receiverCount, 1, MAX_CLIENTS);
        requireWithin("--size", messageBytes, Stamp.BYTES, MAX_MESSAGE_BYTES);
        require(
                (long) messageBytes * batch.max() * senders
                        <= Runtime.getRuntime().maxMemory() / 2,
                "--size times --batch times --senders must fit in half of the JVM's heap");
        require(rate == null || rate > 0, "--rate must be at least 1");
        require(duration.toMillis() > 0, "--duration must be at least 1ms");
        require(timeout.toMillis() >= 100, "--timeout must be at least 100ms");
        return new Workload(senders, receiverCount, batch, messageBytes, rate, warmUp, duration, timeout);
    }

    private Target target(Workload workload, Consumer<String> notices) {
        if (endpoints.get(0) instanceof AmqpEndpoint) {
            requireWithin("--prefetch", prefetch, 0, 65_535);
            return new AmqpTarget(
                    all(AmqpEndpoint.class), AmqpQueue.of(queue(), queueType), prefetch, timeout, notices);
        }
        for (String option : List.of("--prefetch", "--queue-type")) {
            require(!spec.commandLine().getParseResult().hasMatchedOption(option), option + " is only for AMQP");
        }
        if (endpoints.get(0) instanceof KafkaEndpoint) {
            return new KafkaTarget(all(KafkaEndpoint.class), queue(), workload, notices);
        }
        requireWithin("--size", messageBytes, SqsTarget.MIN_MESSAGE_BYTES, MAX_MESSAGE_BYTES);
        return new SqsTarget(all(SqsEndpoint.class), queue(), timeout, notices);
    }

    private <T extends Endpoint> List<T> all(Class<T> protocol) {
        require(endpoints.stream().allMatch(protocol::isInstance), "every --url must name the same protocol");
        return endpoints.stream().map(protocol::cast).toList();
    }

    private QueueName queue() {
        if (queueName != null) {
            requireWithin("the length of --queue", queueName.getBytes(UTF_8).length, 1, MAX_QUEUE_NAME_BYTES);
        }
        return QueueName.of(queueName);
    }

    private void requireWithin(String option, int value, int min, int max) {
        require(min <= value && value <= max, option + " must be from " + min + " to " + max + ", not " + value);
    }

    private void require(boolean condition, String mistake) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), mistake);
        }
    }

    static final class UrlConverter implements ITypeConverter<Endpoint> {
        @Override
        public Endpoint convert(String text) {
            return Endpoint.parse(text);
        }
    }

    static final class BatchConverter implements ITypeConverter<BatchSize> {
        @Override
        public BatchSize convert(String text) {
            return BatchSize.parse(text);
        }
    }

    static final class TimeConverter implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return Durations.parse(text);
        }
    }
}
