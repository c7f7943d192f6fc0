package io.millrace.protocol.kafka.group;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.millrace.protocol.kafka.KafkaFixture;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData.JoinGroupRequestProtocol;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData.JoinGroupResponseMember;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.message.ListGroupsResponseData.ListedGroup;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopics;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartitions;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData.SyncGroupRequestAssignment;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.OffsetFetchResponse;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that today's clients do not send: old versions, bad ones, and those of a member that then falls silent. */
class GroupRequestsTest extends KafkaFixture {
    private static final byte[] OPAQUE = {1, 2, 3};
    private static final String TOPIC = "read";

    private Uuid topicId;

    @Override
    protected String[] settings() {
        return new String[] {"kafka.group.initial.rebalance.delay.ms=0", "kafka.group.min.session.timeout.ms=1000"};
    }

    @BeforeEach
    void createTopic() throws Exception {
        if (topicId == null) {
            topicId = admin().createTopics(List.of(new NewTopic(TOPIC, 1, (short) 1)))
                    .topicId(TOPIC)
                    .get();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
    void aClassicMemberLivesItsLifeInEachVersion(int version) throws Exception {
        String group = fresh("group");
        JoinGroupResponseData joined = join(group, 60_000, version);
        String id = joined.memberId();
        assertThat(joined.members().get(0).metadata()).isEqualTo(OPAQUE);

        var synced = (SyncGroupResponseData) succeed(
                new SyncGroupRequestData()
                        .setGroupId(group)
                        .setMemberId(id)
                        .setGenerationId(1)
                        .setProtocolType("connect")
                        .setProtocolName("own")
                        .setAssignments(List.of(
                                new SyncGroupRequestAssignment().setMemberId(id).setAssignment(OPAQUE))),
                version);
        assertThat(synced.assignment()).isEqualTo(OPAQUE);
        succeed(new HeartbeatRequestData().setGroupId(group).setMemberId(id).setGenerationId(1), version);
        assertThat(describe(group, version).members().get(0).memberAssignment()).isEqualTo(OPAQUE);
        assertThat(((ListGroupsResponseData) succeed(new ListGroupsRequestData(), version)).groups())
                .extracting(ListedGroup::groupId)
                .contains(group);

        succeed(
                new OffsetCommitRequestData()
                        .setGroupId(group)
                        .setMemberId(id)
                        .setGenerationIdOrMemberEpoch(1)
                        .setTopics(List.of(new OffsetCommitRequestTopic()
                                .setName(TOPIC)
                                .setTopicId(topicId)
                                .setPartitions(List.of(new OffsetCommitRequestPartition().setCommittedOffset(7))))),
                version);
        assertThat(fetch(group, version, false).committedOffset()).isEqualTo(7);

        LeaveGroupRequestData leave = new LeaveGroupRequestData().setGroupId(group);
        succeed(
                version < 3
                        ? leave.setMemberId(id)
                        : leave.setMembers(List.of(new LeaveGroupRequestData.MemberIdentity().setMemberId(id))),
                version);
        succeed(new DeleteGroupsRequestData().setGroupsNames(List.of(group)), version);
        assertThat(fetch(group, version, false).committedOffset()).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 4, 5, 6})
    void anOpenTransactionsOffsetIsNotStable(int version) throws Exception {
        String group = fresh("group");
        var producer = (InitProducerIdResponseData) succeed(
                new InitProducerIdRequestData().setTransactionalId(group).setTransactionTimeoutMs(60_000), 4);
        if (version < 5) {
            succeed(
                    new AddOffsetsToTxnRequestData()
                            .setTransactionalId(group)
                            .setGroupId(group)
                            .setProducerId(producer.producerId()),
                    version);
        }
        succeed(
                new TxnOffsetCommitRequestData()
                        .setTransactionalId(group)
                        .setGroupId(group)
                        .setProducerId(producer.producerId())
                        .setTopics(List.of(new TxnOffsetCommitRequestTopic()
                                .setName(TOPIC)
                                .setTopicId(topicId)
                                .setPartitions(List.of(new TxnOffsetCommitRequestPartition().setCommittedOffset(7))))),
                version);
        assertThat(fetch(group, 7, true).errorCode()).isEqualTo(Errors.UNSTABLE_OFFSET_COMMIT.code());

        succeed(
                new EndTxnRequestData()
                        .setTransactionalId(group)
                        .setProducerId(producer.producerId())
                        .setCommitted(true),
                version);

        assertThat(fetch(group, 9, true).committedOffset()).isEqualTo(7);
    }

    @Test
    void aMemberThatIsNeverHeardFromAfterARestartExpires() throws Exception {
        String group = fresh("group");
        String id = join(group, 1_000, 9).memberId();
        closeClients();
        server.restart();

        // The join waits for the silent member, whose rebalance time-out is far off.
        JoinGroupResponseData joined = join(group, 60_000, 9);

        assertThat(joined.members())
                .extracting(JoinGroupResponseMember::memberId)
                .containsExactly(joined.memberId());
        assertThat(send(
                                new HeartbeatRequestData()
                                        .setGroupId(group)
                                        .setMemberId(id)
                                        .setGenerationId(1),
                                4)
                        .errorCounts())
                .containsOnlyKeys(Errors.UNKNOWN_MEMBER_ID);
    }

    @Test
    void aMemberOfTheFirstVersionIsGivenItsId() throws Exception {
        var joined = (ConsumerGroupHeartbeatResponseData) succeed(joining().setMemberId(""), 0);

        assertThat(joined.memberId()).isNotEmpty();
        assertThat(joined.assignment().topicPartitions().get(0).topicId()).isEqualTo(topicId);
    }

    @Test
    void namedTopicsComeAtOnceAndThoseOfANewPatternWithTheNextHeartbeat() throws Exception {
        admin().createTopics(List.of(new NewTopic("matched", 1, (short) 1)))
                .all()
                .get();
        ConsumerGroupHeartbeatRequestData request = joining().setSubscribedTopicRegex("match.*");
        var joined = (ConsumerGroupHeartbeatResponseData) succeed(request, 1);
        assertThat(joined.assignment().topicPartitions()).hasSize(1);

        var next = (ConsumerGroupHeartbeatResponseData) succeed(request.setMemberEpoch(joined.memberEpoch()), 1);

        assertThat(next.assignment().topicPartitions()).hasSize(2);
    }

    @Test
    void aPatternPassesOverAStreamWhoseNameNoTopicMayHave() throws Exception {
        Channel channel = server.connect().createChannel();
        for (String name : List.of("odd-one", "odd one")) {
            channel.queueDeclare(name, true, false, false, Map.of("x-queue-type", "stream"));
        }

        var joined = (ConsumerGroupHeartbeatResponseData)
                succeed(joining().setSubscribedTopicNames(null).setSubscribedTopicRegex("odd.*"), 1);

        assertThat(joined.assignment().topicPartitions()).hasSize(1);
    }

    @Test
    void onlyPlainConsumersShareAGroupWithThoseOfTheConsumerProtocol() throws Exception {
        String workers = fresh("group");
        join(workers, 60_000, 9);
        ConsumerGroupHeartbeatRequestData consumer = joining();
        succeed(consumer, 1);

        assertRefused(joining().setGroupId(workers), Errors.GROUP_ID_NOT_FOUND);
        assertRefused(joinRequest(consumer.groupId(), 60_000), Errors.INCONSISTENT_GROUP_PROTOCOL);
    }

    @Test
    void aNewcomerWaitsUntilAClassicMemberHasGivenItsPartitionUp() throws Exception {
        ConsumerGroupHeartbeatRequestData newcomer = joining();
        String group = newcomer.groupId();
        JoinGroupRequestData join = joinRequest(group, 60_000).setProtocolType("consumer");
        join.protocols()
                .find("own")
                .setMetadata(
                        Utils.toArray(ConsumerProtocol.serializeSubscription(new Subscription(List.of("elsewhere")))));
        String id = ((JoinGroupResponseData) succeed(join, 3)).memberId();
        assertRefused(newcomer, Errors.COORDINATOR_LOAD_IN_PROGRESS);
        byte[] all = Utils.toArray(
                ConsumerProtocol.serializeAssignment(new Assignment(List.of(new TopicPartition(TOPIC, 0)))));
        succeed(
                new SyncGroupRequestData()
                        .setGroupId(group)
                        .setMemberId(id)
                        .setGenerationId(1)
                        .setAssignments(List.of(
                                new SyncGroupRequestAssignment().setMemberId(id).setAssignment(all))),
                3);

        var waiting = (ConsumerGroupHeartbeatResponseData) succeed(newcomer, 1);
        assertThat(waiting.assignment().topicPartitions()).isEmpty();
        var heartbeat =
                new HeartbeatRequestData().setGroupId(group).setMemberId(id).setGenerationId(1);
        assertRefused(heartbeat, Errors.REBALANCE_IN_PROGRESS);
        succeed(join.setMemberId(id), 3);

        assertRefused(heartbeat, Errors.ILLEGAL_GENERATION);
        var served = (ConsumerGroupHeartbeatResponseData) succeed(newcomer.setMemberEpoch(waiting.memberEpoch()), 1);
        assertThat(served.assignment().topicPartitions()).hasSize(1);
    }

    @Test
    void badRequestsGetKafkasErrors() throws Exception {
        assertRefused(joinRequest("", 60_000), Errors.INVALID_GROUP_ID);
        assertRefused(joinRequest("bad", 999), Errors.INVALID_SESSION_TIMEOUT);
        assertRefused(joinRequest("bad", 60_000).setMemberId("stranger"), Errors.UNKNOWN_MEMBER_ID);
        assertRefused(joinRequest("bad", 60_000).setProtocolType(""), Errors.INCONSISTENT_GROUP_PROTOCOL);
        assertRefused(joining().setMemberEpoch(3), Errors.GROUP_ID_NOT_FOUND);
        assertRefused(joining().setMemberEpoch(-2), Errors.INVALID_REQUEST);
        assertRefused(joining().setServerAssignor("fair"), Errors.UNSUPPORTED_ASSIGNOR);
        assertRefused(joining().setSubscribedTopicRegex("("), Errors.INVALID_REGULAR_EXPRESSION);
        assertRefused(joining().setSubscribedTopicRegex("((a{999}){999}){999}"), Errors.INVALID_REGULAR_EXPRESSION);
        assertThat(describe("bad", 5).groupState()).isEqualTo("Dead");
    }

    private ConsumerGroupHeartbeatRequestData joining() {
        return new ConsumerGroupHeartbeatRequestData()
                .setGroupId(fresh("group"))
                .setMemberId("member")
                .setRebalanceTimeoutMs(60_000)
                .setSubscribedTopicNames(List.of(TOPIC))
                .setTopicPartitions(List.of());
    }

    private JoinGroupResponseData join(String group, int sessionMillis, int version) throws IOException {
        JoinGroupRequestData request = joinRequest(group, sessionMillis);
        if (version >= 4) {
            var invited = (JoinGroupResponseData) send(request, version).data();
            assertThat(invited.errorCode()).isEqualTo(Errors.MEMBER_ID_REQUIRED.code());
            request.setMemberId(invited.memberId());
        }
        return (JoinGroupResponseData) succeed(request, version);
    }

    private static JoinGroupRequestData joinRequest(String group, int sessionMillis) {
        var request = new JoinGroupRequestData()
                .setGroupId(group)
                .setSessionTimeoutMs(sessionMillis)
                .setRebalanceTimeoutMs(600_000)
                .setProtocolType("connect");
        request.protocols().add(new JoinGroupRequestProtocol().setName("own").setMetadata(OPAQUE));
        return request;
    }

    private DescribeGroupsResponseData.DescribedGroup describe(String group, int version) throws IOException {
        return ((DescribeGroupsResponseData)
                        succeed(new DescribeGroupsRequestData().setGroups(List.of(group)), version))
                .groups()
                .get(0);
    }

    private OffsetFetchResponsePartitions fetch(String group, int version, boolean stable) throws IOException {
        OffsetFetchRequestData request = new OffsetFetchRequestData().setRequireStable(stable);
        if (version < 8) {
            request.setGroupId(group)
                    .setTopics(
                            List.of(new OffsetFetchRequestTopic().setName(TOPIC).setPartitionIndexes(List.of(0))));
        } else {
            request.setGroups(List.of(new OffsetFetchRequestGroup()
                    .setGroupId(group)
                    .setTopics(List.of(new OffsetFetchRequestTopics()
                            .setName(TOPIC)
                            .setTopicId(topicId)
                            .setPartitionIndexes(List.of(0))))));
        }
        return ((OffsetFetchResponse) send(request, version))
                .group(group)
                .topics()
                .get(0)
                .partitions()
                .get(0);
    }

    private void assertRefused(ApiMessage request, Errors error) throws IOException {
        assertThat(send(request, Short.MAX_VALUE).errorCounts()).containsOnlyKeys(error);
    }

    private ApiMessage succeed(ApiMessage request, int version) throws IOException {
        AbstractResponse response = send(request, version);
        assertThat(response.errorCounts().keySet()).as("%s", response).isSubsetOf(Errors.NONE);
        return response.data();
    }

    /** In the nearest version that exists. */
    private AbstractResponse send(ApiMessage request, int version) throws IOException {
        return exchange(request, (short)
                Math.max(request.lowestSupportedVersion(), Math.min(request.highestSupportedVersion(), version)));
    }
}
