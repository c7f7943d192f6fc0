package io.millrace.protocol.kafka.group;

import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.view.AssignedView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Ids;
import io.millrace.protocol.kafka.api.KafkaErrors;
import io.millrace.protocol.kafka.api.Patterns;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.UnsupportedAssignorException;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** Translates the one request of the consumer protocol (KIP-848). */
public final class ConsumerHeartbeats {
    private static final int FIRST_VERSION_WITH_OWN_ID = 1;

    private ConsumerHeartbeats() {}

    static CompletableFuture<ConsumerGroupHeartbeatResponseData> answer(
            ApiCall call, Sessions sessions, ConsumerGroupHeartbeatRequestData request) {
        return CompletableFuture.completedFuture(request)
                .thenCompose(data -> beat(call, sessions, data))
                .exceptionally(failure -> {
                    ApiError error = KafkaErrors.of(failure);
                    return new ConsumerGroupHeartbeatResponseData()
                            .setErrorCode(error.error().code())
                            .setErrorMessage(error.message());
                });
    }

    /** The indexes of sorted partitions, by their stream. */
    public static Map<Long, List<Integer>> byStream(List<PartitionId> partitions) {
        return partitions.stream()
                .collect(Collectors.groupingBy(
                        PartitionId::stream,
                        LinkedHashMap::new,
                        Collectors.mapping(PartitionId::index, Collectors.toList())));
    }

    private static CompletableFuture<ConsumerGroupHeartbeatResponseData> beat(
            ApiCall call, Sessions sessions, ConsumerGroupHeartbeatRequestData request) {
        check(call, request);
        String memberId = request.memberId().isEmpty() ? Uuid.randomUuid().toString() : request.memberId();
        List<PartitionId> owned = request.topicPartitions() == null
                ? null
                : request.topicPartitions().stream()
                        .flatMap(topic -> topic.partitions().stream()
                                .map(index -> new PartitionId(
                                        call.ids().stream(topic.topicId()).id(), index)))
                        .toList();
        // A member sends all its fields after an error, when it may have missed an assignment.
        boolean isFull = request.rebalanceTimeoutMs() >= 0 && owned != null;
        Reconcile claim = new Reconcile(
                Coordination.groupId(request.groupId()),
                GroupType.CONSUMER,
                Coordination.member(memberId, request.instanceId()),
                request.memberEpoch(),
                owned,
                isFull);
        Subscription.Change change = new Subscription.Change(
                Coordination.topics(call, request.subscribedTopicNames()),
                request.subscribedTopicRegex(),
                request.serverAssignor(),
                request.rackId() == null ? null : Coordination.name(request.rackId()),
                request.rebalanceTimeoutMs());
        Heartbeat heartbeat = new Heartbeat(call, sessions, claim, change);
        return heartbeat
                .answer()
                .exceptionallyCompose(
                        failure -> claim.isJoining() && KafkaErrors.of(failure).is(Errors.GROUP_ID_NOT_FOUND)
                                ? new Upgrading(call, claim.group()).carryOut().thenCompose(done -> heartbeat.answer())
                                : CompletableFuture.failedFuture(failure))
                .thenApply(result -> new ConsumerGroupHeartbeatResponseData()
                        .setMemberId(memberId)
                        .setMemberEpoch(result.epoch())
                        .setHeartbeatIntervalMs(result.heartbeatMillis())
                        .setAssignment(assignment(call.ids(), result.assignment())));
    }

    private static ConsumerGroupHeartbeatResponseData.@Nullable Assignment assignment(
            Ids ids, @Nullable List<PartitionId> partitions) {
        if (partitions == null) {
            return null;
        }
        var assignment = new ConsumerGroupHeartbeatResponseData.Assignment();
        byStream(partitions)
                .forEach((stream, indexes) -> assignment
                        .topicPartitions()
                        .add(new ConsumerGroupHeartbeatResponseData.TopicPartitions()
                                .setTopicId(ids.topic(stream))
                                .setPartitions(indexes)));
        return assignment;
    }

    private static void check(ApiCall call, ConsumerGroupHeartbeatRequestData request) {
        int epoch = request.memberEpoch();
        require(!request.groupId().isBlank(), "the group id is empty");
        require(
                !request.memberId().isEmpty() || (epoch == 0 && call.version() < FIRST_VERSION_WITH_OWN_ID),
                "the member id is empty");
        require(!"".equals(request.instanceId()), "the instance id is empty");
        require(
                epoch >= Heartbeat.LEAVING || (epoch == AssignedView.Member.AWAY && request.instanceId() != null),
                "the member epoch cannot be " + epoch);
        if (epoch == 0) {
            require(request.rebalanceTimeoutMs() >= 0, "a member that joins must give its rebalance time-out");
            require(
                    request.topicPartitions() != null
                            && request.topicPartitions().isEmpty(),
                    "a member that joins must list no partitions");
            require(
                    request.subscribedTopicNames() != null || request.subscribedTopicRegex() != null,
                    "a member that joins must give topics or a pattern");
        }
        if (request.serverAssignor() != null && !Division.ASSIGNORS.contains(request.serverAssignor())) {
            throw new UnsupportedAssignorException("ServerAssignor " + request.serverAssignor()
                    + " is not supported. Supported assignors: " + String.join(", ", Division.ASSIGNORS) + ".");
        }
        if (request.subscribedTopicRegex() != null) {
            // One that cannot be used must not get into the group, where it would stop every member.
            var unused = Patterns.compile(request.subscribedTopicRegex()).test("a");
        }
    }

    private static void require(boolean valid, String otherwise) {
        if (!valid) {
            throw new InvalidRequestException(otherwise);
        }
    }
}
