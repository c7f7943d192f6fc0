package io.millrace.protocol.kafka.records;

import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Brokers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsTopicResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ListOffsetsRequest;

/** Answers one ListOffsets request. */
final class OffsetListing {
    private final ApiCall call;
    private final ListOffsetsRequestData request;
    private final Set<TopicPartition> repeated;

    OffsetListing(ApiCall call, ListOffsetsRequestData request) {
        this.call = call;
        this.request = request;
        this.repeated = repeatedIn(request);
    }

    CompletableFuture<ListOffsetsResponseData> answer() {
        ListOffsetsResponseData response = new ListOffsetsResponseData();
        return call.caller()
                .queryCurrent(host -> describe(host, response))
                .thenCompose(searches ->
                        ApiCall.all(searches.stream().map(Supplier::get).toList()))
                .thenApply(done -> response);
    }

    /** Returns the searches that are left to do. */
    private List<Supplier<CompletableFuture<Boolean>>> describe(HostView host, ListOffsetsResponseData response) {
        List<Supplier<CompletableFuture<Boolean>>> searches = new ArrayList<>();
        for (ListOffsetsTopic topic : request.topics()) {
            ListOffsetsTopicResponse results = new ListOffsetsTopicResponse().setName(topic.name());
            response.topics().add(results);
            for (ListOffsetsPartition asked : topic.partitions()) {
                ListOffsetsPartitionResponse result =
                        new ListOffsetsPartitionResponse().setPartitionIndex(asked.partitionIndex());
                results.partitions().add(result);
                PartitionView partition =
                        host.partition(new PartitionRef(StreamRef.named(topic.name()), asked.partitionIndex()));
                long timestamp = asked.timestamp();
                if (repeated.contains(new TopicPartition(topic.name(), asked.partitionIndex()))) {
                    result.setErrorCode(Errors.INVALID_REQUEST.code());
                } else if (partition == null) {
                    result.setErrorCode(call.missing(topic.name()).code());
                } else if (timestamp == ListOffsetsRequest.LATEST_TIMESTAMP) {
                    found(result, end(partition));
                } else if (timestamp == ListOffsetsRequest.EARLIEST_TIMESTAMP
                        || timestamp == ListOffsetsRequest.EARLIEST_LOCAL_TIMESTAMP) {
                    found(result, partition.start());
                } else if (timestamp >= 0 || timestamp == ListOffsetsRequest.MAX_TIMESTAMP) {
                    TimeSearch search = new TimeSearch(
                            call.caller(),
                            partition,
                            timestamp >= 0 ? timestamp : Math.max(0, partition.maxTimestamp()),
                            end(partition));
                    searches.add(() -> (timestamp >= 0 ? search.run() : search.runOrFindHighest()).thenApply(hit -> {
                        hit.ifPresent(record -> found(result, record.offset()).setTimestamp(record.timestamp()));
                        return hit.isPresent();
                    }));
                }
            }
        }
        return searches;
    }

    private long end(PartitionView partition) {
        return request.isolationLevel() == IsolationLevel.READ_COMMITTED.id() ? partition.stableEnd() : partition.end();
    }

    private ListOffsetsPartitionResponse found(ListOffsetsPartitionResponse result, long offset) {
        return result.setOffset(offset).setLeaderEpoch(call.version() >= 4 ? Brokers.LEADER_EPOCH : -1);
    }

    /** Kafka refuses these. Each would cost a search of its own. */
    private static Set<TopicPartition> repeatedIn(ListOffsetsRequestData request) {
        Set<TopicPartition> seen = new HashSet<>();
        return request.topics().stream()
                .flatMap(topic -> topic.partitions().stream()
                        .map(asked -> new TopicPartition(topic.name(), asked.partitionIndex())))
                .filter(partition -> !seen.add(partition))
                .collect(Collectors.toSet());
    }
}
