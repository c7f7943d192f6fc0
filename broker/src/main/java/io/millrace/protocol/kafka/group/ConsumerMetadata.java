package io.millrace.protocol.kafka.group;

import io.millrace.engine.command.group.Offer;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.StreamView;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The bytes that consumers exchange through a classic group. Those of other kinds of member cannot be read, which is no error. */
final class ConsumerMetadata {
    private static final int MAX_TOPICS = 100_000;

    /** The library sizes its lists by what the bytes claim, up to an item for each byte. */
    private static final int MAX_BYTES = 1 << 20;

    private ConsumerMetadata() {}

    /** Null if the metadata is not that of a consumer. */
    static @Nullable List<String> topics(List<Offer.Protocol> protocols) {
        SortedSet<String> topics = new TreeSet<>();
        try {
            for (Offer.Protocol protocol : protocols) {
                ByteBuffer metadata = ByteBuffer.wrap(protocol.metadata()).position(Short.BYTES);
                if (metadata.getInt(Short.BYTES) > MAX_TOPICS - topics.size()) {
                    return null;
                }
                topics.addAll(new ConsumerProtocolSubscription(new ByteBufferAccessor(metadata), (short) 0).topics());
            }
        } catch (RuntimeException e) {
            return null;
        }
        return List.copyOf(topics);
    }

    /** What a member went on reading as it joined. An eager one has given everything up. */
    static Optional<List<TopicPartition>> owned(byte[] metadata) {
        return parse(metadata, ConsumerProtocol::deserializeSubscription).map(Subscription::ownedPartitions);
    }

    /** Nothing if the assignor also passes data of its own, as that of Streams does, and so cannot be replaced. */
    static Optional<List<TopicPartition>> assigned(byte[] assignment) {
        return assignment.length == 0
                ? Optional.of(List.of())
                : parse(assignment, ConsumerProtocol::deserializeAssignment)
                        .filter(parsed ->
                                parsed.userData() == null || !parsed.userData().hasRemaining())
                        .map(Assignment::partitions);
    }

    /** Within a query. It is in the first version, which every consumer reads. */
    static byte[] assignment(HostView host, List<PartitionId> partitions) {
        List<TopicPartition> named = new ArrayList<>();
        for (PartitionId partition : partitions) {
            StreamView stream = host.stream(StreamRef.withId(partition.stream()));
            if (stream != null) {
                named.add(new TopicPartition(stream.name(), partition.index()));
            }
        }
        return Utils.toArray(ConsumerProtocol.serializeAssignment(new Assignment(named), (short) 0));
    }

    /** Within a query: those of them that exist. */
    static List<PartitionId> resolve(HostView host, Collection<TopicPartition> partitions) {
        return partitions.stream()
                .map(each -> host.partition(new PartitionRef(StreamRef.named(each.topic()), each.partition())))
                .filter(Objects::nonNull)
                .map(ConsumerMetadata::idOf)
                .toList();
    }

    private static PartitionId idOf(PartitionView partition) {
        return new PartitionId(partition.stream().id(), partition.index());
    }

    private static <T> Optional<T> parse(byte[] bytes, Function<ByteBuffer, T> parser) {
        try {
            return bytes.length > MAX_BYTES ? Optional.empty() : Optional.of(parser.apply(ByteBuffer.wrap(bytes)));
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }
}
