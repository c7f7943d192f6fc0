package io.millrace.protocol.kafka.group;

import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.CommitOffsets.Item;
import io.millrace.engine.command.group.DeleteOffsets;
import io.millrace.engine.command.group.Offset;
import io.millrace.engine.command.group.Outcomes;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.transaction.Enlist;
import io.millrace.engine.command.transaction.ProducerId;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import io.millrace.protocol.kafka.transaction.TransactionApis;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddOffsetsToTxnResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetDeleteRequestData.OffsetDeleteRequestPartition;
import org.apache.kafka.common.message.OffsetDeleteRequestData.OffsetDeleteRequestTopic;
import org.apache.kafka.common.message.OffsetDeleteResponseData;
import org.apache.kafka.common.message.OffsetDeleteResponseData.OffsetDeleteResponsePartition;
import org.apache.kafka.common.message.OffsetDeleteResponseData.OffsetDeleteResponseTopic;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.OffsetCommitRequest;
import org.apache.kafka.common.requests.TxnOffsetCommitRequest;
import org.jspecify.annotations.Nullable;

/** Serves the requests that change a group's offsets. */
final class OffsetCommits {
    private static final int FIRST_COMMIT_VERSION_WITH_EPOCHS = 9;
    private static final int FIRST_COMMIT_VERSION_WITH_IDS = 10;
    private static final int FIRST_ADD_VERSION_WITH_FENCED = 2;
    private static final int FIRST_TRANSACTION_VERSION_THAT_BEGINS = 5;
    private static final int FIRST_TRANSACTION_VERSION_WITH_IDS = 6;

    private final Sessions sessions;

    OffsetCommits(Sessions sessions) {
        this.sessions = sessions;
    }

    void addTo(Apis apis) {
        apis.serve(ApiKeys.OFFSET_COMMIT, OffsetCommitRequestData.class, this::commit);
        apis.serve(ApiKeys.ADD_OFFSETS_TO_TXN, AddOffsetsToTxnRequestData.class, OffsetCommits::addToTransaction);
        apis.serve(ApiKeys.TXN_OFFSET_COMMIT, TxnOffsetCommitRequestData.class, OffsetCommits::commitInTransaction);
        apis.serve(ApiKeys.OFFSET_DELETE, OffsetDeleteRequestData.class, OffsetCommits::delete);
    }

    private CompletableFuture<OffsetCommitResponseData> commit(ApiCall call, OffsetCommitRequestData request) {
        boolean hasIds = call.version() >= FIRST_COMMIT_VERSION_WITH_IDS;
        List<Item> items = request.topics().stream()
                .flatMap(topic -> topic.partitions().stream()
                        .map(each -> item(
                                hasIds ? call.ids().stream(topic.topicId()) : StreamRef.named(topic.name()),
                                each.partitionIndex(),
                                each.committedOffset(),
                                each.committedLeaderEpoch(),
                                each.committedMetadata())))
                .toList();
        // Old clients commit under an empty group id.
        String group = request.groupId().isEmpty() ? "" : Coordination.groupId(request.groupId());
        return call.caller()
                .call(new CommitOffsets(
                        group,
                        Coordination.member(request.memberId(), request.groupInstanceId()),
                        request.generationIdOrMemberEpoch(),
                        request.retentionTimeMs(),
                        items,
                        null))
                .handle((outcomes, failure) -> {
                    if (failure == null
                            && request.generationIdOrMemberEpoch() >= 0
                            && outcomes.refusedByPosition().size() < items.size()) {
                        sessions.heard(group, request.memberId());
                    }
                    var errors = errors(outcomes, failure, call.version() >= FIRST_COMMIT_VERSION_WITH_EPOCHS);
                    OffsetCommitResponseData response = OffsetCommitRequest.getErrorResponse(request, Errors.NONE);
                    response.topics()
                            .forEach(topic -> topic.partitions()
                                    .forEach(each ->
                                            each.setErrorCode(errors.next().code())));
                    return response;
                });
    }

    /** The group joins the transaction with its first offset, so this only has to begin one. */
    private static CompletableFuture<AddOffsetsToTxnResponseData> addToTransaction(
            ApiCall call, AddOffsetsToTxnRequestData request) {
        return call.caller()
                .call(new Enlist(
                        request.transactionalId(),
                        new ProducerId(request.producerId(), request.producerEpoch()),
                        List.of()))
                .handle((enlisted, failure) -> new AddOffsetsToTxnResponseData()
                        .setErrorCode(
                                failure == null
                                        ? Errors.NONE.code()
                                        : TransactionApis.error(
                                                        failure, call.version() >= FIRST_ADD_VERSION_WITH_FENCED)
                                                .code()));
    }

    private static CompletableFuture<TxnOffsetCommitResponseData> commitInTransaction(
            ApiCall call, TxnOffsetCommitRequestData request) {
        boolean hasIds = call.version() >= FIRST_TRANSACTION_VERSION_WITH_IDS;
        List<Item> items = request.topics().stream()
                .flatMap(topic -> topic.partitions().stream()
                        .map(each -> item(
                                hasIds ? call.ids().stream(topic.topicId()) : StreamRef.named(topic.name()),
                                each.partitionIndex(),
                                each.committedOffset(),
                                each.committedLeaderEpoch(),
                                each.committedMetadata())))
                .toList();
        var transaction = new CommitOffsets.Transaction(
                request.transactionalId(),
                new ProducerId(request.producerId(), request.producerEpoch()),
                call.version() >= FIRST_TRANSACTION_VERSION_THAT_BEGINS);
        return call.caller()
                .call(new CommitOffsets(
                        Coordination.groupId(request.groupId()),
                        Coordination.member(request.memberId(), request.groupInstanceId()),
                        request.generationIdOrMemberEpoch(),
                        -1,
                        items,
                        transaction))
                .handle((outcomes, failure) -> {
                    var errors = errors(outcomes, failure, hasIds);
                    TxnOffsetCommitResponseData response =
                            TxnOffsetCommitRequest.getErrorResponse(request, Errors.NONE);
                    response.topics()
                            .forEach(topic -> topic.partitions()
                                    .forEach(each ->
                                            each.setErrorCode(errors.next().code())));
                    return response;
                });
    }

    private static CompletableFuture<OffsetDeleteResponseData> delete(ApiCall call, OffsetDeleteRequestData request) {
        OffsetDeleteResponseData response = new OffsetDeleteResponseData();
        List<PartitionRef> partitions = new ArrayList<>();
        List<OffsetDeleteResponsePartition> results = new ArrayList<>();
        for (OffsetDeleteRequestTopic topic : request.topics()) {
            var topicResult = new OffsetDeleteResponseTopic().setName(topic.name());
            response.topics().add(topicResult);
            for (OffsetDeleteRequestPartition each : topic.partitions()) {
                var result = new OffsetDeleteResponsePartition().setPartitionIndex(each.partitionIndex());
                topicResult.partitions().add(result);
                results.add(result);
                partitions.add(new PartitionRef(StreamRef.named(topic.name()), each.partitionIndex()));
            }
        }
        return call.caller()
                .call(new DeleteOffsets(Coordination.groupId(request.groupId()), partitions))
                .thenApply(outcomes -> {
                    for (int i = 0; i < results.size(); i++) {
                        results.get(i)
                                .setErrorCode(Coordination.error(outcomes, i).code());
                    }
                    return response;
                });
    }

    /** Kafka's two kinds of commit have the same fields, but no type in common. */
    private static Item item(StreamRef stream, int index, long position, int leaderEpoch, @Nullable String metadata) {
        return new Item(
                new PartitionRef(stream, index),
                new Offset(position, leaderEpoch, Objects.requireNonNullElse(metadata, "")));
    }

    /** Those of a commit's items, in their order. */
    private static Iterator<Errors> errors(Outcomes outcomes, @Nullable Throwable failure, boolean knowsEpochs) {
        Errors common = failure == null ? null : error(failure, knowsEpochs);
        return IntStream.iterate(0, position -> position + 1)
                .mapToObj(position -> common == null ? Coordination.error(outcomes, position) : common)
                .iterator();
    }

    /** @param knowsEpochs the version has the errors of the consumer protocol */
    private static Errors error(Throwable failure, boolean knowsEpochs) {
        Errors error = TransactionApis.error(failure, false);
        return switch (error) {
            case GROUP_ID_NOT_FOUND, STALE_MEMBER_EPOCH -> knowsEpochs ? error : Errors.ILLEGAL_GENERATION;
            case GROUP_MAX_SIZE_REACHED -> Errors.INVALID_COMMIT_OFFSET_SIZE;
            default -> error;
        };
    }
}
