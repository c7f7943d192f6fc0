package io.millrace.protocol.kafka.records;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.StreamView;
import io.millrace.engine.view.Watch;
import io.millrace.message.Excerpt;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.KafkaErrors;
import io.netty.buffer.ByteBuf;
import io.netty.util.NetUtil;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.jspecify.annotations.Nullable;

/**
 * Answers one Fetch request. The engine's thread only picks what to send; the bytes are gathered elsewhere. There are no
 * fetch sessions, so each request names all its partitions.
 */
final class Fetching {
    private static final int MAX_CLIENT_ID_LENGTH = 100;

    private record Part(
            PartitionView partition,
            long from,
            FetchResponseData.PartitionData result,
            Excerpt excerpt,
            int maxBytes) {}

    private record Plan(FetchResponseData response, List<Part> parts, long maxBytes, boolean hasErrors) {
        long bytes() {
            return parts.stream().mapToLong(part -> part.excerpt().bytes()).sum();
        }

        boolean isOld() {
            return parts.stream().anyMatch(part -> part.excerpt().isOld());
        }

        void close() {
            parts.forEach(part -> part.excerpt().close());
        }
    }

    private final ApiCall call;
    private final FetchRequestData request;
    private final boolean committedOnly;

    /** As the activity log names it. */
    private @Nullable String client;

    Fetching(ApiCall call, FetchRequestData request) {
        this.call = call;
        this.request = request;
        this.committedOnly = request.isolationLevel() == IsolationLevel.READ_COMMITTED.id();
    }

    CompletableFuture<FetchResponseData> answer() {
        if (request.sessionEpoch() > 0) {
            return CompletableFuture.completedFuture(
                    new FetchResponseData().setErrorCode(Errors.FETCH_SESSION_ID_NOT_FOUND.code()));
        }
        return awaitPlan().thenCompose(this::confirmErrors).thenCompose(this::gather);
    }

    private CompletableFuture<Plan> awaitPlan() {
        return call.caller().poll(call.boundedWaitMillis(request.maxWaitMs()), this::look);
    }

    /** A replica that lags would take a new partition for unknown, and a consumer that has come from elsewhere for out of range. */
    private CompletableFuture<Plan> confirmErrors(Plan plan) {
        if (!plan.hasErrors()) {
            return CompletableFuture.completedFuture(plan);
        }
        plan.close();
        return call.caller().queryCurrent(host -> hold(plan(host)));
    }

    private Optional<Plan> look(HostView host, @Nullable Watch watch) {
        Plan plan = plan(host);
        long missingBytes = Math.min(request.minBytes(), Math.max(1, plan.maxBytes())) - plan.bytes();
        if (watch == null
                || missingBytes <= 0
                || plan.hasErrors()
                || request.topics().isEmpty()) {
            return Optional.of(hold(plan));
        }
        plan.close();
        watch.awaitBytes(missingBytes);
        for (FetchTopic topic : request.topics()) {
            StreamView stream = requireNonNull(host.stream(stream(topic)));
            topic.partitions()
                    .forEach(asked ->
                            requireNonNull(stream.partition(asked.partition())).watch(watch));
        }
        return Optional.empty();
    }

    private Plan hold(Plan plan) {
        call.afterResponse(call.caller().link().holdForSending(plan.bytes()));
        return plan;
    }

    private Plan plan(HostView host) {
        FetchResponseData response = new FetchResponseData();
        List<Part> parts = new ArrayList<>();
        long maxBytes =
                Math.min(Math.max(1, request.maxBytes()), call.caller().link().readBudget());
        long room = maxBytes;
        boolean hasErrors = false;
        for (FetchTopic topic : request.topics()) {
            FetchableTopicResponse results =
                    new FetchableTopicResponse().setTopic(topic.topic()).setTopicId(topic.topicId());
            response.responses().add(results);
            StreamRef ref = stream(topic);
            StreamView stream = host.stream(ref);
            for (FetchPartition asked : topic.partitions()) {
                var result = new FetchResponseData.PartitionData()
                        .setPartitionIndex(asked.partition())
                        .setHighWatermark(-1)
                        .setAbortedTransactions(null)
                        .setRecords(MemoryRecords.EMPTY);
                results.partitions().add(result);
                PartitionView partition = stream == null ? null : stream.partition(asked.partition());
                if (call.isUnreadable(ref)) {
                    result.setErrorCode(Errors.TOPIC_AUTHORIZATION_FAILED.code());
                } else if (partition == null) {
                    result.setErrorCode(KafkaErrors.unknown(host, new PartitionRef(ref, asked.partition()))
                            .code());
                } else if (asked.fetchOffset() < partition.start() || asked.fetchOffset() > partition.end()) {
                    result.setErrorCode(Errors.OFFSET_OUT_OF_RANGE.code());
                } else {
                    room -= addPart(partition, asked, result, room, parts);
                }
                hasErrors |= result.errorCode() != 0;
            }
        }
        return new Plan(response, parts, maxBytes, hasErrors);
    }

    /** Returns about how many bytes it adds. */
    private long addPart(
            PartitionView partition,
            FetchPartition asked,
            FetchResponseData.PartitionData result,
            long room,
            List<Part> parts) {
        result.setHighWatermark(partition.end())
                .setLastStableOffset(partition.stableEnd())
                .setLogStartOffset(partition.start());
        long from = asked.fetchOffset();
        long to = committedOnly ? partition.stableEnd() : partition.end();
        if (from >= to || room <= 0) {
            return 0;
        }
        Excerpt excerpt = partition.excerpt(from, to, Math.min(room, Math.max(1, asked.partitionMaxBytes())));
        parts.add(new Part(partition, from, result, excerpt, asked.partitionMaxBytes()));
        if (committedOnly) {
            result.setAbortedTransactions(partition.abortedIn(from, excerpt.end()).stream()
                    .map(aborted -> new FetchResponseData.AbortedTransaction()
                            .setProducerId(aborted.producerId())
                            .setFirstOffset(aborted.firstOffset()))
                    .toList());
        }
        return excerpt.bytes();
    }

    private CompletableFuture<FetchResponseData> gather(Plan plan) {
        return plan.parts().stream().allMatch(part -> part.excerpt().isInMemory())
                ? CompletableFuture.completedFuture(fill(plan))
                : call.caller().read(plan.isOld(), () -> fill(plan));
    }

    private FetchResponseData fill(Plan plan) {
        try {
            long room = plan.maxBytes();
            for (Part part : plan.parts()) {
                long maxBytes = Math.max(0, Math.min(room, part.maxBytes()));
                // Clients' usual limit of 1 MiB is also the largest buffer that Netty pools.
                int capacity = (int) Math.min(maxBytes, 2 * part.excerpt().bytes() + 128);
                ByteBuf bytes = call.peer().allocator().directBuffer(capacity);
                call.afterResponse(bytes::release);
                BatchWriter writer = new BatchWriter(bytes, part.excerpt());
                writer.addUpTo(maxBytes, room == plan.maxBytes());
                part.excerpt().close();
                part.result().setRecords(writer.records());
                room -= bytes.readableBytes();
                if (writer.end() > part.from()) {
                    call.peer().node().activity().fetched(part.partition(), part.from(), writer.end(), client());
                }
            }
            return plan.response();
        } finally {
            plan.close();
        }
    }

    private String client() {
        if (client == null) {
            String id = call.header().clientId();
            client = "Kafka client '" + id.substring(0, Math.min(id.length(), MAX_CLIENT_ID_LENGTH)) + "' at "
                    + NetUtil.toSocketAddressString(call.peer().address());
        }
        return client;
    }

    private StreamRef stream(FetchTopic topic) {
        return call.version() >= 13 ? call.ids().stream(topic.topicId()) : StreamRef.named(topic.topic());
    }
}
