package io.millrace.protocol.kafka.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.protocol.kafka.KafkaFixture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.GroupSubscribedToTopicException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.OffsetMetadataTooLarge;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka's own consumer and admin client, in both protocols. */
class ConsumerGroupsTest extends KafkaFixture {
    private Admin admin;
    private String group;
    private String topic;

    @Override
    protected String[] settings() {
        return new String[] {
            "kafka.group.initial.rebalance.delay.ms=0",
            "kafka.group.consumer.heartbeat.interval.ms=50",
            "kafka.offset.metadata.max.bytes=10"
        };
    }

    @BeforeEach
    void createTopic() throws Exception {
        admin = admin();
        group = fresh("group");
        topic = fresh("topic");
        admin.createTopics(List.of(new NewTopic(topic, 4, (short) 1))).all().get();
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void membersShareThePartitionsAndTakeOverThoseOfOneThatLeaves(String protocol) throws Exception {
        var first = member(protocol);
        var second = member(protocol);
        pollUntilAssigned(Map.of(first, 2, second, 2));
        assertThat(first.assignment()).doesNotContainAnyElementsOf(second.assignment());

        assertThat(describe().type()).isEqualTo(GroupType.parse(protocol));
        assertThat(describe().members())
                .extracting(member -> member.assignment().topicPartitions())
                .containsExactlyInAnyOrder(first.assignment(), second.assignment());
        assertThat(admin.listGroups(new ListGroupsOptions().inGroupStates(Set.of(GroupState.STABLE)))
                        .all()
                        .get())
                .extracting(GroupListing::groupId)
                .containsExactly(group);
        assertThatThrownBy(admin.deleteConsumerGroups(List.of(group)).all()::get)
                .hasCauseInstanceOf(GroupNotEmptyException.class);

        second.close();
        pollUntilAssigned(Map.of(first, 4));
        first.close();
        admin.deleteConsumerGroups(List.of(group)).all().get();
        assertThatThrownBy(this::describe).hasCauseInstanceOf(GroupIdNotFoundException.class);
    }

    @ParameterizedTest
    @CsvSource({"classic, consumer", "consumer, classic"})
    void offsetsOutlastARestartAndAChangeOfProtocol(String before, String after) throws Exception {
        var producer = producer();
        producer.send(new ProducerRecord<>(topic, 0, null, "old")).get();
        var first = member(before);
        assertThat(values(first, 1)).containsExactly("old");
        first.commitSync();
        producer.send(new ProducerRecord<>(topic, 0, null, "new")).get();
        closeClients();

        server.restart();

        assertThat(values(member(after), 1)).containsExactly("new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void aStaticMemberFindsItsPlaceAfterTheServerHasRestarted(String protocol) throws Exception {
        var first = member(protocol, "group.instance.id=host-1");
        pollUntilAssigned(Map.of(first, 4));
        int generation = first.groupMetadata().generationId();
        closeClients();

        server.restart();

        var next = member(protocol, "group.instance.id=host-1");
        pollUntilAssigned(Map.of(next, 4));
        assertThat(next.groupMetadata().generationId()).isEqualTo(generation);
        next.close();
        admin = admin();
        admin.removeMembersFromConsumerGroup(group, new RemoveMembersFromConsumerGroupOptions())
                .all()
                .get();
        assertThat(describe().groupState()).isEqualTo(GroupState.EMPTY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void offsetsCommitWithTheirTransaction(String protocol) throws Exception {
        var member = member(protocol);
        pollUntilAssigned(Map.of(member, 4));
        var producer = producer("transactional.id=" + fresh("writer"));
        producer.initTransactions();

        producer.beginTransaction();
        producer.sendOffsetsToTransaction(offset(1, ""), member.groupMetadata());
        assertThat(committed()).isEmpty();
        producer.commitTransaction();
        producer.beginTransaction();
        producer.sendOffsetsToTransaction(offset(2, ""), member.groupMetadata());
        producer.abortTransaction();

        assertThat(committed()).isEqualTo(offset(1, ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"uniform", "range"})
    void aPatternFollowsTopicsThatComeGrowAndGo(String assignor) throws Exception {
        var member = consumer(
                "group.id=" + group,
                "group.protocol=consumer",
                "group.remote.assignor=" + assignor,
                "enable.auto.commit=false",
                "allow.auto.create.topics=false");
        member.subscribe(new SubscriptionPattern(topic + "(-more)?"));
        pollUntilAssigned(Map.of(member, 4));
        assertThat(describe().partitionAssignor()).isEqualTo(assignor);

        admin.createTopics(List.of(new NewTopic(topic + "-more", 1, (short) 1)))
                .all()
                .get();
        pollUntilAssigned(Map.of(member, 5));
        admin.createPartitions(Map.of(topic + "-more", NewPartitions.increaseTo(2)))
                .all()
                .get();
        pollUntilAssigned(Map.of(member, 6));
        admin.deleteTopics(List.of(topic)).all().get();
        pollUntilAssigned(Map.of(member, 2));
    }

    @ParameterizedTest
    @ValueSource(classes = {RangeAssignor.class, CooperativeStickyAssignor.class})
    void aLiveGroupChangesItsProtocolOneMemberAtATimeAndBack(Class<?> assignor) throws Exception {
        String strategy = "partition.assignment.strategy=" + assignor.getName();
        var old = member("classic", strategy);
        pollUntilAssigned(Map.of(old, 4));
        String id = old.groupMetadata().memberId();

        var upgraded = member("consumer");
        pollUntilAssigned(Map.of(old, 2, upgraded, 2));
        assertThat(old.assignment()).doesNotContainAnyElementsOf(upgraded.assignment());
        assertThat(old.groupMetadata().memberId()).isEqualTo(id);
        assertThat(describe().members())
                .extracting(member -> member.upgraded().orElseThrow())
                .containsExactlyInAnyOrder(true, false);
        // A client commits only the positions that it has looked up.
        old.assignment().forEach(old::position);
        old.commitSync();
        assertThat(committed().keySet()).containsAll(old.assignment());
        old.close();
        pollUntilAssigned(Map.of(upgraded, 4));

        var rolledBack = member("classic", strategy);
        pollUntilAssigned(Map.of(upgraded, 2, rolledBack, 2));
        upgraded.close();
        pollUntilAssigned(Map.of(rolledBack, 4));
        admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(5))).all().get();
        pollUntilAssigned(Map.of(rolledBack, 5));
    }

    @Test
    void aStaticMemberKeepsItsPlaceAsItChangesItsProtocol() throws Exception {
        for (String protocol : List.of("classic", "consumer", "classic", "classic")) {
            try (var member = member(protocol, "group.instance.id=host-1")) {
                pollUntilAssigned(Map.of(member, 4));
                assertThat(describe().members()).hasSize(1);
            }
        }
        admin.removeMembersFromConsumerGroup(group, new RemoveMembersFromConsumerGroupOptions())
                .all()
                .get();
    }

    @Test
    void anAdministratorSetsAndDeletesOffsetsThatNoMemberUses() throws Exception {
        Set<TopicPartition> partition = offset(0, "").keySet();
        assertThatThrownBy(admin.alterConsumerGroupOffsets(group, offset(3, "eleven long"))
                        .all()::get)
                .hasCauseInstanceOf(OffsetMetadataTooLarge.class);
        admin.alterConsumerGroupOffsets(group, offset(0, "note")).all().get();
        assertThat(committed()).isEqualTo(offset(0, "note"));

        var member = member("classic");
        pollUntilAssigned(Map.of(member, 4));
        assertThatThrownBy(admin.deleteConsumerGroupOffsets(group, partition).all()::get)
                .hasCauseInstanceOf(GroupSubscribedToTopicException.class);
        member.close();

        admin.deleteConsumerGroupOffsets(group, partition).all().get();
        assertThat(committed()).isEmpty();
    }

    @Test
    void aGroupsOwnConfigsAreCheckedAndKept() throws Exception {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.GROUP, group);
        configure(resource, "consumer.session.timeout.ms", "50000");
        configure(resource, "share.auto.offset.reset", "earliest");
        assertThatThrownBy(() -> configure(resource, "consumer.session.timeout.ms", "70000"))
                .hasMessageContaining("from 45000 to 60000");
        assertThatThrownBy(() -> configure(resource, "share.auto.offset.reset", "never"))
                .hasCauseInstanceOf(InvalidConfigurationException.class);
        assertThatThrownBy(() -> configure(resource, "colour", "red")).hasMessageContaining("colour");
        closeClients();

        server.restart();

        var configs = admin().describeConfigs(List.of(resource)).all().get().get(resource);
        assertThat(configs.get("consumer.session.timeout.ms").value()).isEqualTo("50000");
        assertThat(configs.get("consumer.heartbeat.interval.ms").value()).isEqualTo("50");
        assertThat(configs.get("share.auto.offset.reset").value()).isEqualTo("earliest");
    }

    private void configure(ConfigResource resource, String name, String value) throws Exception {
        admin.incrementalAlterConfigs(Map.of(
                        resource, List.of(new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET))))
                .all()
                .get();
    }

    private KafkaConsumer<String, String> member(String protocol, String... more) {
        List<String> settings =
                new ArrayList<>(List.of("group.id=" + group, "group.protocol=" + protocol, "enable.auto.commit=false"));
        settings.addAll(List.of(more));
        if (protocol.equals("classic")) {
            settings.add("heartbeat.interval.ms=50");
        }
        var consumer = consumer(settings.toArray(String[]::new));
        consumer.subscribe(List.of(topic));
        return consumer;
    }

    private static void pollUntilAssigned(Map<KafkaConsumer<String, String>, Integer> counts) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (counts.entrySet().stream()
                .anyMatch(each -> each.getKey().assignment().size() != each.getValue())) {
            assertThat(deadline - System.nanoTime())
                    .as("time left for the assignment")
                    .isPositive();
            counts.keySet().forEach(consumer -> consumer.poll(Duration.ofMillis(10)));
        }
    }

    private ConsumerGroupDescription describe() throws Exception {
        return admin.describeConsumerGroups(List.of(group))
                .describedGroups()
                .get(group)
                .get();
    }

    private Map<TopicPartition, OffsetAndMetadata> offset(long position, String metadata) {
        return Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(position, metadata));
    }

    private Map<TopicPartition, OffsetAndMetadata> committed() throws Exception {
        return admin.listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get();
    }
}
