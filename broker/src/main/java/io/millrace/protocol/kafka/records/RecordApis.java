package io.millrace.protocol.kafka.records;

import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.PartitionView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import io.millrace.protocol.kafka.api.Brokers;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderTopic;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.OffsetForLeaderTopicResult;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiKeys;

public final class RecordApis {
    private RecordApis() {}

    public static void addTo(Apis apis) {
        apis.serve(
                ApiKeys.PRODUCE, ProduceRequestData.class, (call, request) -> new Production(call, request).answer());
        apis.serve(ApiKeys.FETCH, FetchRequestData.class, (call, request) -> new Fetching(call, request).answer());
        apis.serve(
                ApiKeys.LIST_OFFSETS,
                ListOffsetsRequestData.class,
                (call, request) -> new OffsetListing(call, request).answer());
        apis.serve(ApiKeys.OFFSET_FOR_LEADER_EPOCH, OffsetForLeaderEpochRequestData.class, RecordApis::endsOfEpochs);
    }

    /** The only epoch ends where the log does, so a client never has to go back. */
    private static CompletableFuture<OffsetForLeaderEpochResponseData> endsOfEpochs(
            ApiCall call, OffsetForLeaderEpochRequestData request) {
        return call.caller().queryCurrent(host -> {
            OffsetForLeaderEpochResponseData response = new OffsetForLeaderEpochResponseData();
            for (OffsetForLeaderTopic topic : request.topics()) {
                OffsetForLeaderTopicResult result = new OffsetForLeaderTopicResult().setTopic(topic.topic());
                for (OffsetForLeaderPartition asked : topic.partitions()) {
                    PartitionView partition =
                            host.partition(new PartitionRef(StreamRef.named(topic.topic()), asked.partition()));
                    var end = new OffsetForLeaderEpochResponseData.EpochEndOffset().setPartition(asked.partition());
                    result.partitions()
                            .add(
                                    partition == null
                                            ? end.setErrorCode(
                                                    call.missing(topic.topic()).code())
                                            : end.setLeaderEpoch(Brokers.LEADER_EPOCH)
                                                    .setEndOffset(partition.end()));
                }
                response.topics().add(result);
            }
            return response;
        });
    }
}
