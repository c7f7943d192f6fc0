package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.junit.jupiter.api.Test;

class OutliersTest extends KafkaFixture {
    @Test
    void aLongNameIsNotRepeatedForEachOfManyPartitions() throws Exception {
        OffsetCommitRequestTopic topic = new OffsetCommitRequestTopic().setName("n".repeat(Short.MAX_VALUE));
        for (int index = 0; index < 66_000; index++) {
            topic.partitions().add(new OffsetCommitRequestPartition().setPartitionIndex(index));
        }

        AbstractResponse response =
                exchange(new OffsetCommitRequestData().setGroupId("g").setTopics(List.of(topic)), (short) 2);

        assertThat(response.errorCounts()).containsOnlyKeys(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(producer()
                        .send(new ProducerRecord<>(fresh("topic"), "v"))
                        .get()
                        .offset())
                .isZero();
    }

    @Test
    void theHighestTimestampIsFoundAfterAHigherOneWasDeleted() throws Exception {
        TopicPartition partition = new TopicPartition(fresh("topic"), 0);
        long now = System.currentTimeMillis();
        KafkaProducer<String, String> producer = producer();
        for (long age : List.of(0L, 3L, 1L, 2L)) {
            producer.send(new ProducerRecord<>(partition.topic(), 0, now - age, "k", "v"))
                    .get();
        }
        Admin admin = admin();
        admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(1)))
                .all()
                .get();

        var found = admin.listOffsets(Map.of(partition, OffsetSpec.maxTimestamp()))
                .partitionResult(partition)
                .get();

        assertThat(found.offset()).isEqualTo(2);
        assertThat(found.timestamp()).isEqualTo(now - 1);
    }
}
