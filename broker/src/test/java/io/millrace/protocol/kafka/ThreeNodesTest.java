package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.faults.Ports;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.requests.FindCoordinatorRequest.CoordinatorType;
import org.apache.kafka.common.requests.MetadataRequest;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where clients are sent in a cluster, and what each node does for them. All the nodes are in this process. */
class ThreeNodesTest extends KafkaFixture {
    private static final List<Integer> IDS = List.of(1, 2, 3);
    private static final int MAX_TOPICS = 20;

    private final Map<Integer, TestServer> nodes = new ConcurrentHashMap<>();
    private IntFunction<TestServer> starter;

    @BeforeAll
    @Override
    void startServer(@TempDir Path data) {
        Ports ports = new Ports();
        String members = IDS.stream()
                .map(id -> id + "@" + TestServer.HOST + ":" + ports.take())
                .collect(Collectors.joining(","));
        starter = id -> new TestServer(
                data.resolve("node-" + id),
                "node-id=" + id,
                "cluster.members=" + members,
                "kafka.listeners=PLAINTEXT://:0,NAMED://:0" + (id == 3 ? "" : ",SOME://:0"),
                "kafka.advertised.listeners=NAMED://node-" + id + ".invalid:9092",
                "kafka.max-auto-created-topics=" + MAX_TOPICS,
                "kafka.group.initial.rebalance.delay.ms=0",
                "kafka.group.min.session.timeout.ms=1000");
    }

    @BeforeEach
    void startThoseThatAreDown() {
        onAllAtOnce(id -> nodes.containsKey(id) ? null : nodes.put(id, starter.apply(id)));
        server = nodes.get(1);
        eventually()
                .until(() -> IDS.stream().allMatch(id -> metadata(id).brokers().size() == IDS.size()));
    }

    @AfterAll
    @Override
    void stopServer() {
        nodes.values().forEach(TestServer::close);
    }

    @Test
    void eachListenerNamesItsOwnAddressOnEveryNode() throws Exception {
        var named =
                (MetadataResponseData) exchange(nodes.get(2).kafkaPort("NAMED"), new MetadataRequestData(), (short) 12)
                        .data();

        assertThat(named.brokers())
                .extracting(broker -> broker.host() + ":" + broker.port())
                .containsExactly("node-1.invalid:9092", "node-2.invalid:9092", "node-3.invalid:9092");
        assertThat(metadata(2).brokers())
                .allSatisfy(broker -> assertThat(broker.port())
                        .isEqualTo(nodes.get(broker.nodeId()).kafkaPort()));
    }

    @Test
    void anAssignmentChoosesTheLeadersAndEveryNodeIsStillAReplica() throws Exception {
        Admin admin = admin();
        String topic = fresh("topic");
        admin.createTopics(List.of(new NewTopic(topic, Map.of(0, List.of(3, 2), 1, List.of(2, 1)))))
                .all()
                .get();
        admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(3))).all().get();
        admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(4, List.of(List.of(9, 1, 3)))))
                .all()
                .get();

        nodes.remove(3).close();
        startThoseThatAreDown();

        assertThat(metadata(3, topic).topics().find(topic).partitions())
                .filteredOn(partition -> partition.partitionIndex() != 2)
                .extracting(partition -> partition.leaderId() + " of " + partition.replicaNodes())
                .containsExactly("3 of [3, 2, 1]", "2 of [2, 1, 3]", "1 of [1, 3, 2]");
    }

    @Test
    void anyNodeServesAnyPartition() throws Exception {
        String topic = newTopic(1);
        for (int id : IDS) {
            var produce = new ProduceRequestData().setAcks((short) -1);
            produce.topicData()
                    .add(new ProduceRequestData.TopicProduceData()
                            .setName(topic)
                            .setPartitionData(List.of(new ProduceRequestData.PartitionProduceData()
                                    .setRecords(MemoryRecords.withRecords(
                                            Compression.NONE, new SimpleRecord(new byte[] {(byte) id}))))));
            assertThat(ask(id, produce, 12).errorCounts()).containsOnlyKeys(Errors.NONE);
        }

        var fetch = new FetchRequestData()
                .setTopics(List.of(new FetchRequestData.FetchTopic()
                        .setTopic(topic)
                        .setPartitions(List.of(new FetchRequestData.FetchPartition().setPartitionMaxBytes(1_000)))));
        for (int id : IDS) {
            eventually().untilAsserted(() -> {
                var fetched = (FetchResponseData) ask(id, fetch, 12).data();
                assertThat(FetchResponse.recordsOrFail(
                                        fetched.responses().get(0).partitions().get(0))
                                .records())
                        .extracting(record -> (int) record.value().get())
                        .isEqualTo(IDS);
            });
        }
    }

    @Test
    void theOthersTakeOverTheGroupsAndPartitionsOfANodeThatStops() throws Exception {
        String topic = newTopic(6);
        assertThat(leaders(1, topic)).containsExactlyInAnyOrder(1, 1, 2, 2, 3, 3);
        String lasting = groupOf(3);
        String silent = groupOf(3);
        var heartbeat = new HeartbeatRequestData()
                .setGroupId(lasting)
                .setMemberId(join(lasting, 600_000))
                .setGenerationId(1);
        assertThat(ask(1, heartbeat, 4).errorCounts()).containsOnlyKeys(Errors.NOT_COORDINATOR);
        join(silent, 1_000);

        nodes.remove(3).close();

        eventually().untilAsserted(() -> {
            assertThat(leaders(1, topic)).containsOnly(1, 2);
            assertThat(coordinator(lasting)).isIn(1, 2);
            assertThat(ask(coordinator(lasting), heartbeat, 4).errorCounts()).containsOnlyKeys(Errors.NONE);
            assertThat(state(silent)).isEqualTo("Empty");
        });

        startThoseThatAreDown();
        eventually().untilAsserted(() -> {
            assertThat(leaders(1, topic)).contains(3);
            assertThat(ask(3, heartbeat, 4).errorCounts()).containsOnlyKeys(Errors.NONE);
        });
    }

    @Test
    void anotherNodeStandsInForACoordinatorThatCannotBeReached() throws Exception {
        List<String> groups = IDS.stream().map(this::groupOf).toList();
        groups.forEach(group -> join(group, 60_000));

        // Node 3 lacks this listener, so its clients see the cluster as all do just after that node has died.
        List<String> listed = new ArrayList<>();
        for (int id : List.of(1, 2)) {
            var own = (ListGroupsResponseData)
                    exchange(nodes.get(id).kafkaPort("SOME"), new ListGroupsRequestData(), (short) 4)
                            .data();
            own.groups().forEach(group -> listed.add(group.groupId()));
        }

        assertThat(listed).containsAll(groups).doesNotHaveDuplicates();
        var forTransactions =
                new FindCoordinatorRequestData().setKey(groups.get(2)).setKeyType(CoordinatorType.TRANSACTION.id());
        assertThat(exchange(nodes.get(2).kafkaPort("SOME"), forTransactions, (short) 3)
                        .errorCounts())
                .containsOnlyKeys(Errors.NONE);
    }

    @Test
    void clientsOfAllNodesTogetherCreateNoMoreTopicsThanTheCap() throws Exception {
        List<MetadataResponseData> answers = onAllAtOnce(id -> metadata(
                id,
                IntStream.range(0, MAX_TOPICS)
                        .mapToObj(i -> "auto-" + id + "-" + i)
                        .toArray(String[]::new)));

        Admin admin = admin();
        assertThat(admin.listTopics().names().get()).hasSize(MAX_TOPICS);
        assertThat(answers)
                .flatExtracting(MetadataResponseData::topics)
                .extracting(topic -> Errors.forCode(topic.errorCode()))
                .containsOnly(Errors.NONE, Errors.POLICY_VIOLATION);
        newTopic(1);
        assertThat(admin.listTopics().names().get()).hasSize(MAX_TOPICS + 1);
    }

    private String newTopic(int partitions) throws Exception {
        String name = fresh("topic");
        admin().createTopics(List.of(new NewTopic(name, partitions, (short) 3)))
                .all()
                .get();
        return name;
    }

    private MetadataResponseData metadata(int node, String... topics) {
        var request =
                new MetadataRequestData().setTopics(MetadataRequest.convertToMetadataRequestTopic(List.of(topics)));
        return (MetadataResponseData) ask(node, request, 12).data();
    }

    private List<Integer> leaders(int node, String topic) {
        return metadata(node, topic).topics().find(topic).partitions().stream()
                .map(partition -> partition.leaderId())
                .toList();
    }

    private int coordinator(String group) {
        return ((FindCoordinatorResponseData) ask(1, new FindCoordinatorRequestData().setKey(group), 3)
                        .data())
                .nodeId();
    }

    private String groupOf(int node) {
        String group = fresh("group");
        return coordinator(group) == node ? group : groupOf(node);
    }

    /** Returns the member's id. */
    private String join(String group, int sessionMillis) {
        var request = new JoinGroupRequestData()
                .setGroupId(group)
                .setSessionTimeoutMs(sessionMillis)
                .setRebalanceTimeoutMs(600_000)
                .setProtocolType("workers");
        request.protocols().add(new JoinGroupRequestData.JoinGroupRequestProtocol().setName("own"));
        var joined = (JoinGroupResponseData) ask(coordinator(group), request, 3).data();
        assertThat(joined.generationId()).isEqualTo(1);
        return joined.memberId();
    }

    private String state(String group) {
        var request = new DescribeGroupsRequestData().setGroups(List.of(group));
        return ((DescribeGroupsResponseData) ask(coordinator(group), request, 5).data())
                .groups()
                .get(0)
                .groupState();
    }

    private AbstractResponse ask(int node, ApiMessage request, int version) {
        try {
            return exchange(nodes.get(node).kafkaPort(), request, (short) version);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A node may close its clients while the cluster changes. */
    private static ConditionFactory eventually() {
        return await().atMost(PATIENCE).ignoreExceptions();
    }

    private static <T> List<T> onAllAtOnce(IntFunction<T> work) {
        return IDS.stream()
                .map(id -> CompletableFuture.supplyAsync(() -> work.apply(id), task -> new Thread(task).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }
}
