package io.millrace.protocol.kafka.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DeletedRecords;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.QuorumInfo;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.errors.UnknownTopicIdException;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.apache.kafka.common.requests.MetadataResponse;
import org.junit.jupiter.api.Test;

class TopicAdminTest extends AdminFixture {
    @Override
    protected String[] settings() {
        return new String[] {"kafka.num.partitions=3", "kafka.max-partitions=100"};
    }

    @Test
    void anyReplicationFactorOrAssignmentIsAcceptedAndTheAnswerSaysWhatWasMade() throws Exception {
        CreateTopicsResult created = admin.createTopics(List.of(
                new NewTopic("wide", Optional.empty(), Optional.of((short) 7))
                        .configs(Map.of("retention.ms", " 060000")),
                new NewTopic("placed", Map.of(0, List.of(4, 5), 1, List.of(5, 6)))));

        assertThat(created.numPartitions("wide").get()).isEqualTo(3);
        assertThat(created.replicationFactor("wide").get()).isEqualTo(1);
        assertThat(created.config("wide").get().get("retention.ms").value()).isEqualTo("60000");
        assertThat(describe("placed").partitions()).hasSize(2);
        assertThat(describe("placed").topicId())
                .isEqualTo(created.topicId("placed").get());
    }

    @Test
    void aTopicThatCannotBeCreatedGetsKafkasError() throws Exception {
        assertRefused(
                create(new NewTopic(topic(1, Map.of()), 1, (short) 1)), Errors.TOPIC_ALREADY_EXISTS, "already exists");
        assertRefused(create(new NewTopic("a b", 1, (short) 1)), Errors.INVALID_TOPIC_EXCEPTION, "a b");
        assertRefused(create(new NewTopic("bad", 0, (short) 1)), Errors.INVALID_PARTITIONS, "at least one");
        assertRefused(create(new NewTopic("bad", 101, (short) 1)), Errors.POLICY_VIOLATION, "limit of 100");
        assertRefused(create(new NewTopic("bad", 1, (short) 0)), Errors.INVALID_REPLICATION_FACTOR, "at least 1");
        assertRefused(create(new NewTopic("bad", Map.of(1, List.of(1)))), Errors.INVALID_REPLICA_ASSIGNMENT, "from 0");
        assertRefused(
                create(new NewTopic("bad", Map.of(0, List.of(1, 1)))),
                Errors.INVALID_REPLICA_ASSIGNMENT,
                "different brokers");
        assertRefused(
                create(new NewTopic("bad", 1, (short) 1).configs(Map.of("colour", "red"))),
                Errors.INVALID_CONFIG,
                "colour");
        admin.createTopics(List.of(new NewTopic("bad", 1, (short) 1)), new CreateTopicsOptions().validateOnly(true))
                .all()
                .get();

        assertThat(admin.listTopics().names().get()).doesNotContain("bad");
    }

    @Test
    void aTopicGrowsAndIsDescribedInPages() throws Exception {
        String topic = topic(2, Map.of());
        String other = topic(1, Map.of());
        assertRefused(grow(topic, NewPartitions.increaseTo(2)), Errors.INVALID_PARTITIONS, "already has 2");
        assertRefused(
                grow(topic, NewPartitions.increaseTo(5, List.of(List.of(1)))),
                Errors.INVALID_REPLICA_ASSIGNMENT,
                "3 partitions");
        assertRefused(grow("absent", NewPartitions.increaseTo(5)), Errors.UNKNOWN_TOPIC_OR_PARTITION, "absent");

        grow(topic, NewPartitions.increaseTo(5)).get();

        Map<String, TopicDescription> both = admin.describeTopics(
                        List.of(topic, other), new DescribeTopicsOptions().partitionSizeLimitPerResponse(2))
                .allTopicNames()
                .get();
        assertThat(both.get(topic).partitions())
                .extracting(TopicPartitionInfo::partition)
                .containsExactly(0, 1, 2, 3, 4);
        assertThat(both.get(other).partitions()).hasSize(1);
    }

    @Test
    void aTopicIsDeletedByNameOrById() throws Exception {
        String named = topic(1, Map.of());
        String other = topic(1, Map.of());
        TopicCollection byId =
                TopicCollection.ofTopicIds(List.of(describe(other).topicId()));

        admin.deleteTopics(List.of(named)).all().get();
        admin.deleteTopics(byId).all().get();

        assertThat(admin.listTopics().names().get()).doesNotContain(named, other);
        assertRefused(admin.deleteTopics(List.of(named)).all(), Errors.UNKNOWN_TOPIC_OR_PARTITION, named);
        assertRefused(admin.deleteTopics(byId).all(), Errors.UNKNOWN_TOPIC_ID, "id");
    }

    @Test
    void anUnknownTopicIdIsReportedInAFormThatAConsumerCanRead() throws Exception {
        Uuid unknown = new Uuid(7, 7);
        var request = new MetadataRequestData()
                .setTopics(List.of(new MetadataRequestData.MetadataRequestTopic()
                        .setName(null)
                        .setTopicId(unknown)));

        assertThat(((MetadataResponse) exchange(request, (short) 13)).errors()).containsValue(Errors.UNKNOWN_TOPIC_ID);
        assertThatThrownBy(admin.describeTopics(TopicCollection.ofTopicIds(List.of(unknown)))
                        .allTopicIds()::get)
                .hasCauseInstanceOf(UnknownTopicIdException.class);
    }

    @Test
    void recordsBeforeAnOffsetAreDeleted() throws Exception {
        TopicPartition partition = new TopicPartition(topic(1, Map.of()), 0);
        KafkaProducer<String, String> producer = producer();
        for (String value : List.of("a", "b", "c")) {
            producer.send(new ProducerRecord<>(partition.topic(), value)).get();
        }
        assertThat(admin.describeLogDirs(List.of(1))
                        .allDescriptions()
                        .get()
                        .get(1)
                        .values())
                .singleElement()
                .satisfies(folder -> {
                    assertThat(folder.replicaInfos().get(partition).size()).isPositive();
                    assertThat(folder.usableBytes().orElseThrow()).isPositive();
                });

        assertThat(truncate(partition, 2).get().lowWatermark()).isEqualTo(2);

        assertThat(values(reader(partition.topic()), 1)).containsExactly("c");
        assertRefused(truncate(partition, 4), Errors.OFFSET_OUT_OF_RANGE, "");
    }

    @Test
    void anOpenTransactionAndItsProducerAreDescribed() throws Exception {
        TopicPartition partition = new TopicPartition(topic(1, Map.of()), 0);
        KafkaProducer<String, String> producer = producer("transactional.id=payments-1");
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(partition.topic(), "a")).get();

        TransactionDescription open = admin.describeTransactions(List.of("payments-1"))
                .description("payments-1")
                .get();
        assertThat(open.state()).isEqualTo(TransactionState.ONGOING);
        assertThat(open.topicPartitions()).containsExactly(partition);
        ProducerState writer = admin.describeProducers(List.of(partition))
                .partitionResult(partition)
                .get()
                .activeProducers()
                .get(0);
        assertThat(writer.producerId()).isEqualTo(open.producerId());
        assertThat(writer.currentTransactionStartOffset()).hasValue(0);
        assertThat(matching("pay.*-\\d{1,3}").get())
                .extracting(TransactionListing::transactionalId)
                .containsExactly("payments-1");
        assertThat(matching("pay").get()).isEmpty();
        assertRefused(matching("((a{999}){999}){999}"), Errors.INVALID_REGULAR_EXPRESSION, "");
        assertRefused(admin.describeTransactions(List.of("absent")).all(), Errors.TRANSACTIONAL_ID_NOT_FOUND, "absent");

        producer.commitTransaction();

        assertThat(admin.listTransactions(new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING)))
                        .all()
                        .get())
                .isEmpty();
    }

    @Test
    void theClusterIsDescribedAsToolsExpect() throws Exception {
        TopicPartition partition = new TopicPartition(topic(1, Map.of()), 0);

        assertThat(admin.describeCluster().controller().get().port()).isEqualTo(server.kafkaPort());
        assertThat(admin.describeFeatures().featureMetadata().get().finalizedFeatures())
                .containsKey("metadata.version");
        QuorumInfo quorum = admin.describeMetadataQuorum().quorumInfo().get();
        assertThat(quorum.leaderId()).isEqualTo(1);
        assertThat(quorum.voters())
                .singleElement()
                .extracting(QuorumInfo.ReplicaState::logEndOffset)
                .isEqualTo(quorum.highWatermark());
        assertThat(admin.listPartitionReassignments().reassignments().get()).isEmpty();
        assertThat(admin.describeClientQuotas(ClientQuotaFilter.all())
                        .entities()
                        .get())
                .isEmpty();
        assertThat(admin.describeUserScramCredentials().users().get()).isEmpty();
        assertRefused(admin.describeAcls(AclBindingFilter.ANY).values(), Errors.SECURITY_DISABLED, "no ACLs");
        assertRefused(
                admin.electLeaders(ElectionType.PREFERRED, Set.of(partition)).all(), Errors.ELECTION_NOT_NEEDED, "");
    }

    private TopicDescription describe(String topic) throws Exception {
        return admin.describeTopics(List.of(topic)).topicNameValues().get(topic).get();
    }

    private KafkaFuture<Void> grow(String topic, NewPartitions partitions) {
        return admin.createPartitions(Map.of(topic, partitions)).all();
    }

    private KafkaFuture<DeletedRecords> truncate(TopicPartition partition, long offset) {
        return admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(offset)))
                .lowWatermarks()
                .get(partition);
    }

    private KafkaFuture<Collection<TransactionListing>> matching(String pattern) {
        return admin.listTransactions(new ListTransactionsOptions().filterOnTransactionalIdPattern(pattern))
                .all();
    }
}
