package io.millrace.protocol.kafka.share;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.Reply;
import io.millrace.protocol.kafka.api.ApiCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.InvalidShareSessionEpochException;
import org.apache.kafka.common.errors.ShareSessionLimitReachedException;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData.AcknowledgePartition;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData.AcknowledgeTopic;
import org.apache.kafka.common.message.ShareAcknowledgeResponseData;
import org.apache.kafka.common.message.ShareAcknowledgeResponseData.ShareAcknowledgeTopicResponse;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchRequestData.FetchPartition;
import org.apache.kafka.common.message.ShareFetchRequestData.FetchTopic;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.message.ShareFetchResponseData.ShareFetchableTopicResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.jspecify.annotations.Nullable;

/** Answers ShareFetch and ShareAcknowledge. Any node does, for any group and partition. */
final class ShareRecords {
    private final ShareSessions sessions = new ShareSessions();

    CompletableFuture<ShareFetchResponseData> fetch(ApiCall call, ShareFetchRequestData request) {
        String group = ShareApis.groupId(request.groupId());
        String member = ShareApis.memberId(request.memberId());
        int epoch = request.shareSessionEpoch();
        Acknowledgements acknowledgements = new Acknowledgements(call, request.isRenewAck());
        Map<Place, ShareFetchResponseData.PartitionData> results = new LinkedHashMap<>();
        Function<Place, ShareFetchResponseData.PartitionData> result = place -> results.computeIfAbsent(
                place,
                absent -> new ShareFetchResponseData.PartitionData()
                        .setPartitionIndex(place.index())
                        .setRecords(MemoryRecords.EMPTY));
        for (FetchTopic topic : request.topics()) {
            for (FetchPartition partition : topic.partitions()) {
                Place place = new Place(topic.topicId(), partition.partitionIndex());
                var unused = result.apply(place);
                partition
                        .acknowledgementBatches()
                        .forEach(batch -> acknowledgements.add(
                                place, batch.firstOffset(), batch.lastOffset(), batch.acknowledgeTypes()));
            }
        }
        check(request, acknowledgements);
        ShareSession session;
        try {
            session = epoch == ShareSession.OPENING
                    ? sessions.open(call.peer(), group, member)
                    : sessions.resume(call.peer(), group, member, epoch);
        } catch (ShareSessionLimitReachedException e) {
            // Clients ask again at once, so the refusal takes as long as an empty fetch.
            return call.caller()
                    .poll(
                            call.boundedWaitMillis(request.maxWaitMs()),
                            (host, watch) -> watch == null ? Optional.of(e) : Optional.<Throwable>empty())
                    .thenCompose(CompletableFuture::failedFuture);
        }
        boolean fetches = epoch != ShareSession.CLOSING;
        // A member may have joined, and a topic come, through another node.
        return (epoch == ShareSession.OPENING
                        ? call.caller().queryCurrent(host -> Reply.DONE)
                        : CompletableFuture.completedFuture(Reply.DONE))
                .thenCompose(current -> acknowledgements.send(group, member, epoch == ShareSession.CLOSING))
                .thenCompose(errors -> {
                    errors.forEach((place, error) -> result.apply(place)
                            .setAcknowledgeErrorCode(error.code())
                            .setAcknowledgeErrorMessage(message(error)));
                    results.keySet().forEach(session::add);
                    request.forgottenTopicsData()
                            .forEach(topic -> topic.partitions()
                                    .forEach(index -> session.remove(new Place(topic.topicId(), index))));
                    return fetches
                            ? new Harvest(call, request, session, result).run().thenApply(done -> Reply.DONE)
                            : CompletableFuture.completedFuture(Reply.DONE);
                })
                .thenCompose(done -> lockMillis(call, group))
                .thenApply(lockMillis -> {
                    ShareFetchResponseData response =
                            new ShareFetchResponseData().setAcquisitionLockTimeoutMs(lockMillis);
                    byTopic(results)
                            .forEach((topic, partitions) -> response.responses()
                                    .add(new ShareFetchableTopicResponse()
                                            .setTopicId(topic)
                                            .setPartitions(partitions)));
                    return response;
                });
    }

    CompletableFuture<ShareAcknowledgeResponseData> acknowledge(ApiCall call, ShareAcknowledgeRequestData request) {
        String group = ShareApis.groupId(request.groupId());
        String member = ShareApis.memberId(request.memberId());
        int epoch = request.shareSessionEpoch();
        if (epoch == ShareSession.OPENING) {
            throw new InvalidShareSessionEpochException("only a fetch opens a share session");
        }
        Acknowledgements acknowledgements = new Acknowledgements(call, request.isRenewAck());
        Map<Place, ShareAcknowledgeResponseData.PartitionData> results = new LinkedHashMap<>();
        for (AcknowledgeTopic topic : request.topics()) {
            for (AcknowledgePartition partition : topic.partitions()) {
                Place place = new Place(topic.topicId(), partition.partitionIndex());
                results.put(place, new ShareAcknowledgeResponseData.PartitionData().setPartitionIndex(place.index()));
                partition
                        .acknowledgementBatches()
                        .forEach(batch -> acknowledgements.add(
                                place, batch.firstOffset(), batch.lastOffset(), batch.acknowledgeTypes()));
            }
        }
        sessions.resume(call.peer(), group, member, epoch);
        return acknowledgements
                .send(group, member, epoch == ShareSession.CLOSING)
                .thenCombine(lockMillis(call, group), (errors, lockMillis) -> {
                    errors.forEach((place, error) -> requireNonNull(results.get(place))
                            .setErrorCode(error.code())
                            .setErrorMessage(message(error)));
                    ShareAcknowledgeResponseData response =
                            new ShareAcknowledgeResponseData().setAcquisitionLockTimeoutMs(lockMillis);
                    byTopic(results)
                            .forEach((topic, partitions) -> response.responses()
                                    .add(new ShareAcknowledgeTopicResponse()
                                            .setTopicId(topic)
                                            .setPartitions(partitions)));
                    return response;
                });
    }

    private static void check(ShareFetchRequestData request, Acknowledgements acknowledgements) {
        Harvest.checkMode(request.shareAcquireMode());
        if (request.shareSessionEpoch() == ShareSession.OPENING && !acknowledgements.isEmpty()) {
            throw new InvalidRequestException("the request that opens a share session cannot acknowledge");
        }
        if (request.isRenewAck()
                && (request.maxRecords() | request.maxBytes() | request.minBytes() | request.maxWaitMs()) != 0) {
            throw new InvalidRequestException("a request that renews locks cannot fetch or wait");
        }
    }

    private static CompletableFuture<Integer> lockMillis(ApiCall call, String group) {
        return call.caller().query(host -> host.shares().policy(group).lockMillis());
    }

    private static @Nullable String message(Errors error) {
        return error == Errors.NONE ? null : error.message();
    }

    private static <T> Map<Uuid, List<T>> byTopic(Map<Place, T> results) {
        Map<Uuid, List<T>> topics = new LinkedHashMap<>();
        results.forEach((place, result) -> topics.computeIfAbsent(place.topic(), absent -> new ArrayList<>())
                .add(result));
        return topics;
    }
}
