package io.millrace.protocol.kafka.share;

import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.AssignedView;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.StreamView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Ids;
import io.millrace.protocol.kafka.api.KafkaErrors;
import io.millrace.protocol.kafka.api.Operations;
import io.millrace.protocol.kafka.group.ConsumerHeartbeats;
import io.millrace.protocol.kafka.group.Coordination;
import io.millrace.protocol.kafka.group.Heartbeat;
import io.millrace.protocol.kafka.group.Sessions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.errors.InvalidGroupIdException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.ShareGroupDescribeRequestData;
import org.apache.kafka.common.message.ShareGroupDescribeResponseData;
import org.apache.kafka.common.message.ShareGroupDescribeResponseData.DescribedGroup;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.coordinator.group.assignor.SimpleAssignor;

/** Translates the requests about a share group's members. They are a consumer group's, but never have anything to give up. */
final class ShareMembers {
    private ShareMembers() {}

    static CompletableFuture<ShareGroupHeartbeatResponseData> heartbeat(
            ApiCall call, Sessions sessions, ShareGroupHeartbeatRequestData request) {
        return CompletableFuture.completedFuture(request)
                .thenCompose(data -> beat(call, sessions, data))
                .exceptionally(failure -> {
                    ApiError error = KafkaErrors.of(failure);
                    return new ShareGroupHeartbeatResponseData()
                            .setErrorCode(error.error().code())
                            .setErrorMessage(error.message());
                });
    }

    static CompletableFuture<ShareGroupDescribeResponseData> describe(
            ApiCall call, ShareGroupDescribeRequestData request) {
        return call.caller()
                .queryCurrent(host -> new ShareGroupDescribeResponseData()
                        .setGroups(request.groupIds().stream()
                                .distinct()
                                .map(name -> describe(call, host, name)
                                        .setAuthorizedOperations(
                                                Operations.onGroup(call, name, request.includeAuthorizedOperations())))
                                .toList()));
    }

    private static CompletableFuture<ShareGroupHeartbeatResponseData> beat(
            ApiCall call, Sessions sessions, ShareGroupHeartbeatRequestData request) {
        List<String> topics = request.subscribedTopicNames();
        if (request.memberEpoch() < Heartbeat.LEAVING) {
            throw new InvalidRequestException("the member epoch cannot be " + request.memberEpoch());
        }
        if (request.memberEpoch() == 0 && (topics == null || topics.isEmpty())) {
            throw new InvalidRequestException("a member that joins must give its topics");
        }
        Reconcile claim = new Reconcile(
                ShareApis.groupId(request.groupId()),
                GroupType.SHARE,
                new MemberRef(ShareApis.memberId(request.memberId()), ""),
                request.memberEpoch(),
                List.of(),
                topics != null);
        Subscription.Change change = new Subscription.Change(
                Coordination.topics(call, topics),
                null,
                null,
                request.rackId() == null ? null : Coordination.name(request.rackId()),
                -1);
        return new Heartbeat(call, sessions, claim, change)
                .answer()
                .thenApply(result -> new ShareGroupHeartbeatResponseData()
                        .setMemberId(request.memberId())
                        .setMemberEpoch(result.epoch())
                        .setHeartbeatIntervalMs(result.heartbeatMillis())
                        .setAssignment(
                                result.assignment() == null ? null : assignment(call.ids(), result.assignment())));
    }

    private static ShareGroupHeartbeatResponseData.Assignment assignment(Ids ids, List<PartitionId> partitions) {
        var assignment = new ShareGroupHeartbeatResponseData.Assignment();
        ConsumerHeartbeats.byStream(partitions)
                .forEach((stream, indexes) -> assignment
                        .topicPartitions()
                        .add(new ShareGroupHeartbeatResponseData.TopicPartitions()
                                .setTopicId(ids.topic(stream))
                                .setPartitions(indexes)));
        return assignment;
    }

    private static DescribedGroup describe(ApiCall call, HostView host, String name) {
        DescribedGroup described = new DescribedGroup().setGroupId(name);
        AssignedView group;
        try {
            group = (AssignedView) Coordination.require(call, host, Coordination.groupId(name), GroupType.SHARE);
        } catch (RefusedException | InvalidGroupIdException e) {
            ApiError error = KafkaErrors.of(e);
            return described.setErrorCode(error.error().code()).setErrorMessage(error.message());
        }
        return described
                .setGroupState((group.sessions().isEmpty() ? GroupState.EMPTY : GroupState.STABLE).toString())
                .setGroupEpoch(group.epoch())
                .setAssignmentEpoch(group.targetEpoch())
                .setAssignorName(new SimpleAssignor().name())
                .setMembers(group.sessions().stream()
                        .map(member -> describe(call.ids(), host, member))
                        .toList());
    }

    private static ShareGroupDescribeResponseData.Member describe(Ids ids, HostView host, AssignedView.Member member) {
        var assignment = new ShareGroupDescribeResponseData.Assignment();
        ConsumerHeartbeats.byStream(member.assigned()).forEach((id, indexes) -> {
            StreamView stream = host.stream(StreamRef.withId(id));
            if (stream != null) {
                assignment
                        .topicPartitions()
                        .add(new ShareGroupDescribeResponseData.TopicPartitions()
                                .setTopicId(ids.topic(id))
                                .setTopicName(stream.name())
                                .setPartitions(indexes));
            }
        });

        return new ShareGroupDescribeResponseData.Member()
                .setMemberId(member.ref().id())
                .setRackId(Coordination.nullIfEmpty(member.subscription().rack()))
                .setMemberEpoch(member.epoch())
                .setClientId(member.client().name())
                .setClientHost(member.client().host())
                .setSubscribedTopicNames(member.subscription().streams())
                .setAssignment(assignment);
    }
}
