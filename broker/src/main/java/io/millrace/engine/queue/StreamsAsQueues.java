package io.millrace.engine.queue;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.stream.Position;
import io.millrace.engine.stream.Stream;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Streams for clients that know only queues, and declare one with {@code x-queue-type=stream}. */
public final class StreamsAsQueues {
    private static final String PARTITIONS = "x-partitions";

    /** Ignoring these would promise a behaviour that a stream does not have. */
    private static final List<String> ONLY_FOR_QUEUES = List.of(
            "x-expires",
            "x-message-ttl",
            "x-max-length",
            "x-overflow",
            "x-max-priority",
            "x-dead-letter-exchange",
            "x-dead-letter-routing-key",
            "x-dead-letter-strategy",
            "x-delivery-limit",
            "x-single-active-consumer",
            "x-source-stream",
            "x-poison-action",
            "x-priority-share",
            "x-retry-delay",
            "x-retry-multiplier",
            "x-retry-max-delay",
            "x-dedup-window",
            "x-dedup-scope",
            "x-expiry-action",
            "x-ordered-groups",
            "x-sticky-groups",
            "x-default-delay",
            CatchAll.ARGUMENT);

    private StreamsAsQueues() {}

    public static boolean isMeantBy(DeclareQueue declaration) {
        return Value.of("stream").equals(declaration.arguments().get("x-queue-type"));
    }

    /** An existing stream must agree in the arguments that are given, so that one made elsewhere can be declared. */
    public static Stream declare(VirtualHost host, DeclareQueue declaration) {
        String description = host.describeQueue(declaration.name());
        Arguments arguments = new Arguments(declaration.arguments(), description);
        QueueOptions.requireLasting(declaration, description);
        for (String name : ONLY_FOR_QUEUES) {
            if (arguments.has(name)) {
                throw arguments.invalid(name, "not supported by a stream");
            }
        }
        int partitions = (int) arguments.integer(PARTITIONS, 1, Integer.MAX_VALUE, 1);
        SortedMap<String, String> settings = settingsOf(arguments);
        Stream stream = host.findStream(declaration.name());
        if (stream == null) {
            host.streams().create(new CreateStream(declaration.name(), partitions, settings, false));
            Stream created = requireNonNull(host.findStream(declaration.name()));
            created.setArguments(declaration.arguments());
            return created;
        }
        if (arguments.has(PARTITIONS)) {
            arguments.requireSame(PARTITIONS, partitions, stream.partitions().size());
        }
        requireSame(arguments, "x-max-age", "retention.ms", settings, stream);
        requireSame(arguments, "x-max-length-bytes", "retention.bytes", settings, stream);
        return stream;
    }

    static SortedMap<String, String> settingsOf(Arguments arguments) {
        SortedMap<String, String> settings = new TreeMap<>();
        settings.put("cleanup.policy", "delete");
        settings.put("retention.ms", String.valueOf(arguments.interval("x-max-age", -1)));
        settings.put("retention.bytes", String.valueOf(arguments.integer("x-max-length-bytes", 0, Long.MAX_VALUE, -1)));
        return settings;
    }

    /** Those with which it could be declared. */
    static Fields argumentsOf(Stream stream) {
        Fields arguments = stream.arguments().with("x-queue-type", Value.of("stream"));
        int partitions = stream.partitions().size();
        return partitions == 1 ? arguments : arguments.with(PARTITIONS, Value.of(partitions));
    }

    /** The queue through which one consumer reads a stream. What that consumer gives back is not delivered again. */
    static DeclareQueue tap(String stream, Fields consumerArguments) {
        Fields arguments =
                Fields.EMPTY.with(QueueOptions.SOURCE, Value.of(stream)).with("x-delivery-limit", Value.of(0));
        Value position = consumerArguments.get(Position.ARGUMENT);
        return new DeclareQueue(
                stream,
                DeclareQueue.Access.TAP,
                false,
                true,
                position == null ? arguments : arguments.with(Position.ARGUMENT, position));
    }

    private static void requireSame(
            Arguments arguments, String name, String setting, Map<String, String> wanted, Stream stream) {
        if (arguments.has(name)) {
            arguments.requireSame(
                    name, wanted.getOrDefault(setting, ""), stream.settings().getOrDefault(setting, "the default"));
        }
    }
}
