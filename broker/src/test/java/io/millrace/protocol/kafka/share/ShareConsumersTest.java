package io.millrace.protocol.kafka.share;

import static org.apache.kafka.clients.consumer.AcknowledgeType.ACCEPT;
import static org.apache.kafka.clients.consumer.AcknowledgeType.REJECT;
import static org.apache.kafka.clients.consumer.AcknowledgeType.RELEASE;
import static org.apache.kafka.clients.consumer.AcknowledgeType.RENEW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.ShareGroupDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.junit.jupiter.api.Test;

class ShareConsumersTest extends ShareFixture {
    private static final String EXPLICIT = "share.acknowledgement.mode=explicit";

    @Test
    void competingConsumersGetEachRecordOnce() throws Exception {
        useTopic(2);
        List<KafkaShareConsumer<String, String>> workers =
                List.of(worker(), worker("share.acquire.mode=record_limit", "max.poll.records=70"), worker());
        List<String> sent = numbers(12_000);
        produce(sent);

        List<String> received = new ArrayList<>();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (received.size() < sent.size() && deadline - System.nanoTime() > 0) {
            workers.forEach(
                    worker -> worker.poll(Duration.ofMillis(5)).forEach(record -> received.add(record.value())));
        }
        workers.forEach(ShareFixture::commit);

        assertThat(received.stream()
                        .sorted(Comparator.comparing(Integer::valueOf))
                        .toList())
                .isEqualTo(sent);
        // A commit does not wait for acknowledgements that are already on their way with a fetch.
        await().untilAsserted(() -> assertThat(offsets().values())
                .hasSize(2)
                .allMatch(info -> info.lag().orElseThrow() == 0));
    }

    @Test
    void aReleasedRecordComesAgainUpToTheLimitAndARejectedOneNever() throws Exception {
        configure("share.delivery.count.limit", "3");
        produce(List.of("good", "bad", "flaky", "poison"));
        var worker = worker(EXPLICIT);

        List<String> deliveries = new ArrayList<>();
        while (deliveries.size() < 8) {
            List<ConsumerRecord<String, String>> records = next(worker);
            deliveries.addAll(describe(records));
            for (ConsumerRecord<String, String> record : records) {
                worker.acknowledge(
                        record,
                        switch (describe(record)) {
                            case "good#1", "flaky#3" -> ACCEPT;
                            case "bad#1" -> REJECT;
                            default -> RELEASE;
                        });
            }
            commit(worker);
        }

        assertThat(deliveries)
                .containsExactly(
                        "good#1", "bad#1", "flaky#1", "poison#1", "flaky#2", "poison#2", "flaky#3", "poison#3");
        assertThat(progress()).isEqualTo("start 4, lag 0");
    }

    @Test
    void aRenewedRecordStaysWithItsConsumer() throws Exception {
        produce(List.of("long"));
        var worker = worker(EXPLICIT);
        worker.acknowledge(next(worker).get(0), RENEW);

        List<ConsumerRecord<String, String>> again = next(worker);
        worker.acknowledge(again.get(0));
        commit(worker);

        assertThat(describe(again)).containsExactly("long#1");
        assertThat(progress()).isEqualTo("start 1, lag 0");
    }

    @Test
    void aConsumerThatClosesGivesItsRecordsBack() {
        produce(List.of("job"));
        var first = worker(EXPLICIT);
        next(first);

        first.close();

        assertThat(describe(next(worker()))).containsExactly("job#2");
    }

    @Test
    void aGroupOfCommittedRecordsGetsNoOthers() throws Exception {
        configure("share.isolation.level", "read_committed");
        var aborting = producer("transactional.id=" + fresh("writer"));
        var committing = producer("transactional.id=" + fresh("writer"));
        for (var producer : List.of(aborting, committing)) {
            producer.initTransactions();
            producer.beginTransaction();
        }
        aborting.send(new ProducerRecord<>(topic, "aborted")).get();
        committing.send(new ProducerRecord<>(topic, "kept")).get();
        committing.commitTransaction();
        aborting.abortTransaction();
        committing.beginTransaction();
        committing.send(new ProducerRecord<>(topic, "open")).get();
        var worker = worker();

        assertThat(describe(next(worker))).containsExactly("kept#1");
        commit(worker);
        assertThat(progress()).isEqualTo("start 4, lag 1");

        committing.commitTransaction();
        assertThat(describe(next(worker))).containsExactly("open#1");
    }

    @Test
    void aGroupStartsAfterAGivenAgeAndMovesOnWithRetention() throws Exception {
        configure("share.auto.offset.reset", "by_duration:PT1H");
        var producer = producer();
        producer.send(new ProducerRecord<>(
                        topic,
                        0,
                        System.currentTimeMillis() - Duration.ofHours(2).toMillis(),
                        "key",
                        "old"))
                .get();
        produce(List.of("deleted", "kept"));
        var first = worker(EXPLICIT);
        assertThat(describe(next(first))).containsExactly("deleted#1", "kept#1");

        admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(2)))
                .all()
                .get();
        first.close();

        assertThat(progress()).isEqualTo("start 2, lag 1");
        assertThat(describe(next(worker()))).containsExactly("kept#2");
    }

    @Test
    void anAdministratorSeesAGroupAndChangesItOnceItIsEmpty() throws Exception {
        produce(List.of("a", "b"));
        var worker = worker("client.id=worker");
        next(worker);

        ShareGroupDescription described =
                admin.describeShareGroups(List.of(group)).all().get().get(group);
        assertThat(described.groupState()).isEqualTo(GroupState.STABLE);
        assertThat(described.members()).singleElement().satisfies(member -> {
            assertThat(member.clientId()).isEqualTo("worker");
            assertThat(member.assignment().topicPartitions()).containsExactly(partition);
        });
        assertThat(shareGroups()).contains(group);
        for (KafkaFuture<Void> change : List.of(
                admin.alterShareGroupOffsets(group, Map.of(partition, 1L)).all(),
                admin.deleteShareGroupOffsets(group, Set.of(topic)).all(),
                admin.deleteShareGroups(List.of(group)).all())) {
            assertThatThrownBy(change::get).hasCauseInstanceOf(GroupNotEmptyException.class);
        }

        worker.close();
        admin.alterShareGroupOffsets(group, Map.of(partition, 1L)).all().get();
        var second = worker();
        assertThat(describe(next(second))).containsExactly("b#1");
        second.close();

        admin.deleteShareGroupOffsets(group, Set.of(topic)).all().get();
        assertThat(offsets()).isEmpty();
        admin.deleteShareGroups(List.of(group)).all().get();
        assertThat(shareGroups()).doesNotContain(group);
    }

    @Test
    void aShareGroupsNameIsOfNoUseToAConsumerGroup() throws Exception {
        admin.alterShareGroupOffsets(group, Map.of(partition, 0L)).all().get();
        var consumer = consumer("group.id=" + group);
        consumer.subscribe(List.of(topic));

        assertThatThrownBy(() -> take(consumer, 1)).isInstanceOf(InconsistentGroupProtocolException.class);

        admin.deleteTopics(List.of(topic)).all().get();
        assertThat(offsets()).isEmpty();
    }

    @Test
    void aConfigThatWouldNotBeObeyedIsRefused() throws Exception {
        assertThatThrownBy(() -> configure("share.delivery.count.limit", "11")).hasMessageContaining("from 2 to 10");
        assertThatThrownBy(() -> configure("share.auto.offset.reset", "soon"))
                .hasCauseInstanceOf(InvalidConfigurationException.class);
        assertThatThrownBy(() -> configure("errors.deadletterqueue.topic.name", "dead"))
                .hasMessageContaining("not supported");
        assertThat(admin.describeFeatures()
                        .featureMetadata()
                        .get()
                        .finalizedFeatures()
                        .get("share.version")
                        .maxVersionLevel())
                .isEqualTo((short) 1);
    }

    private List<String> shareGroups() throws Exception {
        return admin.listGroups(ListGroupsOptions.forShareGroups()).all().get().stream()
                .map(GroupListing::groupId)
                .toList();
    }
}
