package io.millrace.protocol.kafka.group;

import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.group.DeleteGroup;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.AssignedView;
import io.millrace.engine.view.ClassicView;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.MembershipView;
import io.millrace.engine.view.StreamView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import io.millrace.protocol.kafka.api.Brokers;
import io.millrace.protocol.kafka.api.KafkaErrors;
import io.millrace.protocol.kafka.api.Operations;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.errors.InvalidGroupIdException;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteGroupsResponseData;
import org.apache.kafka.common.message.DeleteGroupsResponseData.DeletableGroupResult;
import org.apache.kafka.common.message.DeleteGroupsResponseData.DeletableGroupResultCollection;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroupMember;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.message.ListGroupsResponseData.ListedGroup;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** Lists, describes and deletes groups. Each node answers for those that it coordinates. */
final class GroupAdminApis {
    private static final int FIRST_DESCRIBE_VERSION_WITH_NOT_FOUND = 6;
    private static final byte CLASSIC_MEMBER = 0;
    private static final byte CONSUMER_MEMBER = 1;

    private GroupAdminApis() {}

    static void addTo(Apis apis, Sessions sessions) {
        apis.serve(ApiKeys.LIST_GROUPS, ListGroupsRequestData.class, GroupAdminApis::list);
        apis.serve(
                ApiKeys.DESCRIBE_GROUPS,
                DescribeGroupsRequestData.class,
                (call, request) -> call.caller()
                        .queryCurrent(host -> new DescribeGroupsResponseData()
                                .setGroups(request.groups().stream()
                                        .distinct()
                                        .map(name -> describeClassic(call, host, name)
                                                .setAuthorizedOperations(Operations.onGroup(
                                                        call, name, request.includeAuthorizedOperations())))
                                        .toList())));
        apis.serve(
                ApiKeys.CONSUMER_GROUP_DESCRIBE,
                ConsumerGroupDescribeRequestData.class,
                (call, request) -> call.caller()
                        .queryCurrent(host -> new ConsumerGroupDescribeResponseData()
                                .setGroups(request.groupIds().stream()
                                        .distinct()
                                        .map(name -> describeConsumers(call, host, name)
                                                .setAuthorizedOperations(Operations.onGroup(
                                                        call, name, request.includeAuthorizedOperations())))
                                        .toList())));
        apis.serve(
                ApiKeys.DELETE_GROUPS,
                DeleteGroupsRequestData.class,
                (call, request) -> expireOverdue(call, sessions, request.groupsNames())
                        .thenCompose(done -> delete(call, request)));
    }

    static String nameOf(MembershipView.State state) {
        GroupState named = switch (state) {
            case EMPTY -> GroupState.EMPTY;
            case JOINING -> GroupState.PREPARING_REBALANCE;
            case SYNCING -> GroupState.COMPLETING_REBALANCE;
            case ASSIGNING -> GroupState.ASSIGNING;
            case RECONCILING -> GroupState.RECONCILING;
            case STABLE -> GroupState.STABLE;
        };
        return named.toString();
    }

    private static CompletableFuture<ListGroupsResponseData> list(ApiCall call, ListGroupsRequestData request) {
        Predicate<String> states = filter(request.statesFilter());
        Predicate<String> types = filter(request.typesFilter());
        return call.caller()
                .queryCurrent(host -> new ListGroupsResponseData()
                        .setGroups(toList(call, host)
                                .map(group -> new ListedGroup()
                                        .setGroupId(group.name())
                                        .setProtocolType(group.membership().protocolType())
                                        .setGroupState(nameOf(group.membership().state()))
                                        .setGroupType(group.membership().type().label()))
                                .filter(group -> states.test(group.groupState()) && types.test(group.groupType()))
                                .toList()));
    }

    private static Stream<? extends GroupView> toList(ApiCall call, HostView host) {
        Brokers brokers = call.brokers(host);
        return host.groups().all().stream().filter(group -> brokers.isListedHere(host.coordinator(group.name())));
    }

    private static Predicate<String> filter(List<String> wanted) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        wanted.forEach(name -> names.add(name.strip()));
        return name -> names.isEmpty() || names.contains(name);
    }

    private static DescribeGroupsResponseData.DescribedGroup describeClassic(ApiCall call, HostView host, String name) {
        var described = new DescribeGroupsResponseData.DescribedGroup().setGroupId(name);
        ClassicView group;
        try {
            group = (ClassicView) Coordination.require(call, host, name, GroupType.CLASSIC);
        } catch (RefusedException e) {
            ApiError error = KafkaErrors.of(e);
            if (error.is(Errors.GROUP_ID_NOT_FOUND)) {
                described.setGroupState(GroupState.DEAD.toString());
            }
            if (call.version() >= FIRST_DESCRIBE_VERSION_WITH_NOT_FOUND) {
                return described.setErrorCode(error.error().code()).setErrorMessage(error.message());
            }
            return error.is(Errors.GROUP_ID_NOT_FOUND)
                    ? described
                    : described.setErrorCode(error.error().code());
        }
        boolean isStable = group.state() == MembershipView.State.STABLE;
        for (ClassicView.Member member : group.admitted()) {
            DescribedGroupMember entry = new DescribedGroupMember()
                    .setMemberId(member.ref().id())
                    .setGroupInstanceId(Coordination.nullIfEmpty(member.ref().instance()))
                    .setClientId(member.client().name())
                    .setClientHost(member.client().host());
            if (isStable) {
                entry.setMemberMetadata(member.offer().metadata(group.protocol()))
                        .setMemberAssignment(member.assignment());
            }
            described.members().add(entry);
        }
        return described
                .setGroupState(nameOf(group.state()))
                .setProtocolType(group.protocolType())
                .setProtocolData(isStable ? group.protocol() : "");
    }

    private static ConsumerGroupDescribeResponseData.DescribedGroup describeConsumers(
            ApiCall call, HostView host, String name) {
        var described = new ConsumerGroupDescribeResponseData.DescribedGroup().setGroupId(name);
        AssignedView group;
        try {
            group = (AssignedView) Coordination.require(call, host, Coordination.groupId(name), GroupType.CONSUMER);
        } catch (RefusedException | InvalidGroupIdException e) {
            ApiError error = KafkaErrors.of(e);
            return described.setErrorCode(error.error().code()).setErrorMessage(error.message());
        }
        for (AssignedView.Member member : group.sessions()) {
            described
                    .members()
                    .add(new ConsumerGroupDescribeResponseData.Member()
                            .setMemberId(member.ref().id())
                            .setInstanceId(Coordination.nullIfEmpty(member.ref().instance()))
                            .setRackId(Coordination.nullIfEmpty(
                                    member.subscription().rack()))
                            .setMemberEpoch(member.epoch())
                            .setClientId(member.client().name())
                            .setClientHost(member.client().host())
                            .setSubscribedTopicNames(member.subscription().streams())
                            .setSubscribedTopicRegex(member.subscription().pattern())
                            .setAssignment(assignment(call, host, member.assigned()))
                            .setTargetAssignment(assignment(call, host, member.target()))
                            .setMemberType(member.subscription().isClassic() ? CLASSIC_MEMBER : CONSUMER_MEMBER));
        }
        return described
                .setGroupState(nameOf(group.state()))
                .setGroupEpoch(group.epoch())
                .setAssignmentEpoch(group.targetEpoch())
                .setAssignorName(group.assignor().isEmpty() ? Division.ASSIGNORS.get(0) : group.assignor());
    }

    private static ConsumerGroupDescribeResponseData.Assignment assignment(
            ApiCall call, HostView host, List<PartitionId> partitions) {
        var assignment = new ConsumerGroupDescribeResponseData.Assignment();
        ConsumerHeartbeats.byStream(partitions).forEach((id, indexes) -> {
            StreamView stream = host.stream(StreamRef.withId(id));
            if (stream != null) {
                assignment
                        .topicPartitions()
                        .add(new ConsumerGroupDescribeResponseData.TopicPartitions()
                                .setTopicId(call.ids().topic(id))
                                .setTopicName(stream.name())
                                .setPartitions(indexes));
            }
        });
        return assignment;
    }

    /** A group is empty from the moment when its last session ends, and not only from the next sweep. */
    private static CompletableFuture<?> expireOverdue(ApiCall call, Sessions sessions, List<String> names) {
        return call.caller()
                .query(host -> names.stream()
                        .distinct()
                        .flatMap(name -> sessions.overdue(host, name).stream())
                        .toList())
                .thenCompose(expiries -> ApiCall.all(expiries.stream()
                        .map(expiry -> KafkaErrors.outcome(call.caller().call(expiry)))
                        .toList()));
    }

    private static CompletableFuture<DeleteGroupsResponseData> delete(ApiCall call, DeleteGroupsRequestData request) {
        return ApiCall.all(request.groupsNames().stream()
                        .distinct()
                        .map(name -> KafkaErrors.outcome(call.caller().call(new DeleteGroup(name)))
                                .thenApply(error -> new DeletableGroupResult()
                                        .setGroupId(name)
                                        .setErrorCode(error.error().code())))
                        .toList())
                .thenApply(results ->
                        new DeleteGroupsResponseData().setResults(new DeletableGroupResultCollection(results)));
    }
}
