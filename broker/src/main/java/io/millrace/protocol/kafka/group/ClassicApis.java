package io.millrace.protocol.kafka.group;

import io.millrace.codec.Printable;
import io.millrace.engine.command.group.ClientInfo;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.Offer;
import io.millrace.engine.command.group.SyncGroup;
import io.millrace.engine.view.ClassicView;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.MembershipView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import io.millrace.protocol.kafka.api.KafkaErrors;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData.JoinGroupResponseMember;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupResponseData.MemberResponse;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the members of classic groups. */
final class ClassicApis {
    private static final Logger LOG = LoggerFactory.getLogger(ClassicApis.class);
    private static final int FIRST_JOIN_VERSION_CONFIRMING_ID = 4;
    private static final int FIRST_JOIN_VERSION_WITH_NULL_PROTOCOL = 7;
    private static final int FIRST_JOIN_VERSION_SKIPPING_ASSIGNMENT = 9;
    private static final int FIRST_LEAVE_VERSION_WITH_MANY = 3;
    private static final int MAX_ID_PREFIX_LENGTH = 1_024;

    private final Sessions sessions;

    ClassicApis(Sessions sessions) {
        this.sessions = sessions;
    }

    void addTo(Apis apis) {
        apis.serve(ApiKeys.JOIN_GROUP, JoinGroupRequestData.class, this::join);
        apis.serve(ApiKeys.SYNC_GROUP, SyncGroupRequestData.class, this::sync);
        apis.serve(ApiKeys.HEARTBEAT, HeartbeatRequestData.class, this::heartbeat);
        apis.serve(ApiKeys.LEAVE_GROUP, LeaveGroupRequestData.class, ClassicApis::leave);
    }

    private CompletableFuture<JoinGroupResponseData> join(ApiCall call, JoinGroupRequestData request) {
        MemberRef member = Coordination.member(request.memberId(), request.groupInstanceId());
        ClientInfo client = Coordination.client(call);
        String prefix = member.isStatic() ? member.instance() : client.name();
        List<Offer.Protocol> protocols = request.protocols().stream()
                .map(protocol -> new Offer.Protocol(Coordination.name(protocol.name()), protocol.metadata()))
                .toList();
        Offer offer = new Offer(
                request.sessionTimeoutMs(),
                request.rebalanceTimeoutMs() < 0 ? request.sessionTimeoutMs() : request.rebalanceTimeoutMs(),
                Coordination.name(request.protocolType()),
                protocols,
                request.protocolType().equals(ConsumerProtocol.PROTOCOL_TYPE)
                        ? ConsumerMetadata.topics(protocols)
                        : null);
        JoinGroupResponseData response = new JoinGroupResponseData()
                .setMemberId(member.id())
                .setProtocolName(call.version() >= FIRST_JOIN_VERSION_WITH_NULL_PROTOCOL ? null : "");
        JoinGroup join = new JoinGroup(
                Coordination.groupId(request.groupId()),
                member,
                (prefix.length() > MAX_ID_PREFIX_LENGTH ? "member" : prefix) + "-" + UUID.randomUUID(),
                client,
                offer,
                call.version() >= FIRST_JOIN_VERSION_CONFIRMING_ID,
                call.version() >= FIRST_JOIN_VERSION_SKIPPING_ASSIGNMENT);
        return call.caller()
                .call(join)
                .exceptionallyCompose(refusal -> new ClassicGuests(call, sessions, join.group()).join(join, refusal))
                .handle((joined, failure) -> failure == null
                        ? fill(response, joined)
                        : response.setErrorCode(joinError(call, failure).code()));
    }

    private static JoinGroupResponseData fill(JoinGroupResponseData response, JoinGroup.Result joined) {
        response.setMemberId(joined.memberId());
        if (joined.isOnlyId()) {
            return response.setErrorCode(Errors.MEMBER_ID_REQUIRED.code());
        }
        return response.setGenerationId(joined.generation())
                .setProtocolType(joined.protocolType())
                .setProtocolName(joined.protocol())
                .setLeader(joined.leader())
                .setSkipAssignment(joined.skipsAssignment())
                .setMembers(joined.peers().stream()
                        .map(peer -> new JoinGroupResponseMember()
                                .setMemberId(peer.member().id())
                                .setGroupInstanceId(
                                        Coordination.nullIfEmpty(peer.member().instance()))
                                .setMetadata(peer.metadata()))
                        .toList());
    }

    /** The response has no room for a message, so one that somebody must act on goes to the log. */
    private static Errors joinError(ApiCall call, Throwable failure) {
        ApiError error = KafkaErrors.of(failure);
        switch (error.error()) {
            case INCONSISTENT_GROUP_PROTOCOL, INVALID_SESSION_TIMEOUT, GROUP_MAX_SIZE_REACHED, POLICY_VIOLATION ->
                LOG.warn("{} cannot join: {}", call.peer().address(), Printable.of(error.message()));
            default -> {}
        }
        return error.error();
    }

    private CompletableFuture<SyncGroupResponseData> sync(ApiCall call, SyncGroupRequestData request) {
        SyncGroup sync = new SyncGroup(
                Coordination.groupId(request.groupId()),
                Coordination.member(request.memberId(), request.groupInstanceId()),
                request.generationId(),
                Coordination.name(request.protocolType()),
                Coordination.name(request.protocolName()),
                request.assignments().stream()
                        .map(each -> new SyncGroup.Part(each.memberId(), each.assignment()))
                        .toList());
        return call.caller()
                .call(sync)
                .exceptionallyCompose(refusal -> new ClassicGuests(call, sessions, sync.group()).sync(sync, refusal))
                .thenApply(synced -> {
                    sessions.heard(request.groupId(), request.memberId());
                    return new SyncGroupResponseData()
                            .setProtocolType(Coordination.nullIfEmpty(synced.protocolType()))
                            .setProtocolName(Coordination.nullIfEmpty(synced.protocol()))
                            .setAssignment(synced.assignment());
                });
    }

    private CompletableFuture<HeartbeatResponseData> heartbeat(ApiCall call, HeartbeatRequestData request) {
        String name = Coordination.groupId(request.groupId());
        MemberRef member = Coordination.member(request.memberId(), request.groupInstanceId());
        ClassicGuests guests = new ClassicGuests(call, sessions, name);
        return Coordination.ask(
                        call,
                        host -> guests.find(host) != null
                                ? Optional.<Boolean>empty()
                                : Optional.of(mustJoin(call, host, name, member, request.generationId())))
                .thenCompose(known -> known.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> guests.heartbeat(member, request.generationId())))
                .thenApply(mustJoin -> new HeartbeatResponseData()
                        .setErrorCode((mustJoin ? Errors.REBALANCE_IN_PROGRESS : Errors.NONE).code()));
    }

    private boolean mustJoin(ApiCall call, HostView host, String name, MemberRef member, int generation) {
        GroupView group = Coordination.find(call, host, name);
        if (group == null || !(group.membership() instanceof ClassicView classic)) {
            throw new UnknownMemberIdException();
        }
        classic.checkGeneration(member, generation);
        sessions.heard(name, member.id());
        return classic.state() == MembershipView.State.JOINING;
    }

    private static CompletableFuture<LeaveGroupResponseData> leave(ApiCall call, LeaveGroupRequestData request) {
        boolean many = call.version() >= FIRST_LEAVE_VERSION_WITH_MANY;
        List<MemberIdentity> leaving =
                many ? request.members() : List.of(new MemberIdentity().setMemberId(request.memberId()));
        List<MemberRef> members = leaving.stream()
                .map(each -> Coordination.member(each.memberId(), each.groupInstanceId()))
                .toList();
        return call.caller()
                .call(new LeaveGroup(Coordination.groupId(request.groupId()), members, false))
                .handle((outcomes, failure) -> {
                    LeaveGroupResponseData response = new LeaveGroupResponseData();
                    if (failure != null && !KafkaErrors.of(failure).is(Errors.GROUP_ID_NOT_FOUND)) {
                        return response.setErrorCode(
                                KafkaErrors.of(failure).error().code());
                    }
                    for (int position = 0; position < leaving.size(); position++) {
                        Errors error =
                                failure == null ? Coordination.error(outcomes, position) : Errors.UNKNOWN_MEMBER_ID;
                        if (many) {
                            response.members()
                                    .add(new MemberResponse()
                                            .setMemberId(leaving.get(position).memberId())
                                            .setGroupInstanceId(
                                                    leaving.get(position).groupInstanceId())
                                            .setErrorCode(error.code()));
                        } else {
                            response.setErrorCode(error.code());
                        }
                    }
                    return response;
                });
    }
}
