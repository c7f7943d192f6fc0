package io.millrace.engine.queue;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.routing.Target;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.view.ConsumerInfo;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.QueueInfo;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Describes the queues and streams of a virtual host, less those that are the broker's own. */
public record Inventory(VirtualHost host) {
    public List<String> names() {
        List<String> names = host.queueNames();
        names.removeIf(Inventory::isBrokers);
        host.streams().all().forEach(stream -> names.add(stream.name()));
        return names;
    }

    public @Nullable Target find(String name) {
        return isBrokers(name) ? null : host.findTarget(name);
    }

    public @Nullable QueueInfo describe(String name) {
        Target target = find(name);
        return target == null ? null : target instanceof Queue queue ? describe(queue) : describe((Stream) target);
    }

    public List<ConsumerInfo> consumersOf(String name) {
        Target target = find(name);
        List<?> readers =
                target instanceof Stream stream ? stream.readers() : target == null ? List.of() : List.of(target);
        List<ConsumerInfo> consumers = new ArrayList<>();
        for (Object reader : readers) {
            if (reader instanceof Queue queue && queue.name().equals(name)) {
                queue.subscribers().list().stream()
                        .map(Subscriber::summarise)
                        .filter(Objects::nonNull)
                        .forEach(consumers::add);
            }
        }
        return consumers;
    }

    static boolean isBrokers(String name) {
        return name.startsWith(DeclareQueue.MAILBOX_PREFIX) || name.startsWith(DeclareQueue.REPLIES_PREFIX);
    }

    private static QueueInfo describe(Queue queue) {
        DeclareQueue declared = queue.declaration();
        Fields arguments = QueueOptions.merge(declared.arguments(), queue.overrides())
                .with("x-queue-type", Value.of(queue.options().type()));
        SortedMap<String, String> labels = queue.profile().labels();
        long limit = queue.options().retries().limit();
        return new QueueInfo(
                new DeclareQueue(
                        declared.name(), declared.access(), declared.durable(), declared.autoDelete(), arguments),
                labels.isEmpty() ? null : labels,
                queue.ruling(),
                0,
                queue.stock().backlog(),
                queue.stock().out(),
                queue.stock().delayed(),
                queue.stock().bytes(),
                queue.audience().size(),
                limit == QueueOptions.UNLIMITED ? -1 : limit,
                queue.isPaused(),
                queue.meter().traffic());
    }

    private static QueueInfo describe(Stream stream) {
        Fields arguments = StreamsAsQueues.argumentsOf(stream);
        boolean saysAll =
                stream.settings().equals(StreamsAsQueues.settingsOf(new Arguments(arguments, stream.describe())));
        return new QueueInfo(
                new DeclareQueue(stream.name(), DeclareQueue.Access.SHARED, true, false, arguments),
                saysAll ? null : new TreeMap<>(stream.settings()),
                stream.ruling(),
                stream.partitions().size(),
                stream.size(),
                0,
                0,
                stream.partitions().stream().mapToLong(PartitionView::bytes).sum(),
                stream.feedCount(),
                -1,
                false,
                stream.meter().traffic());
    }
}
