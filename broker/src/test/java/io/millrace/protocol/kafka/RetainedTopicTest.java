package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

class RetainedTopicTest extends StreamFixture {
    @Override
    protected String[] settings() {
        return new String[] {"streams.disk-budget=2000000"};
    }

    @Test
    void recordsGoByAgeAndAReaderThatIsOvertakenIsTold() throws Exception {
        String topic = topic(Map.of("retention.ms", "1"));
        var producer = producer();
        fill(producer, topic, 3, 10);
        var reader = reader(topic, "auto.offset.reset=none");
        await().until(() -> start(reader) == 3);

        reader.seek(partitionOf(reader), 2);
        assertThatThrownBy(() -> take(reader, 1)).isInstanceOf(OffsetOutOfRangeException.class);

        AlterConfigOp forEver = new AlterConfigOp(new ConfigEntry("retention.ms", "-1"), AlterConfigOp.OpType.SET);
        admin().incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(forEver)))
                .all()
                .get();
        fill(producer, topic, 1, 10);
        assertThat(readAll(reader)).extracting(ConsumerRecord::offset).containsExactly(3L);
    }

    @Test
    void retentionBySizeKeepsTheNewestRecordsThatMakeUpItsLimit() throws Exception {
        String topic = topic(Map.of("retention.bytes", "60000"));
        fill(producer(), topic, 10, 20_000);

        var reader = reader(topic);
        await().until(() -> start(reader) == 7);
        assertThat(readAll(reader)).extracting(ConsumerRecord::offset).containsExactly(7L, 8L, 9L);
    }

    @Test
    void aPrefixThatEndsWithinABatchStaysDeletedThroughARestart() throws Exception {
        String topic = topic(Map.of());
        var producer = producer("linger.ms=60000");
        for (String value : List.of("a", "b", "c")) {
            var unused = producer.send(new ProducerRecord<>(topic, value));
        }
        producer.flush();
        admin().deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(2)))
                .all()
                .get();
        closeClients();
        server.restart();

        assertThat(readAll(reader(topic))).extracting(ConsumerRecord::value).containsExactly("c");
    }

    @Test
    void theDiskBudgetDropsTheOldestTopicFirstAndHoldsNoProducerUp() throws Exception {
        String older = topic(Map.of("retention.ms", "-1"));
        String newer = topic(Map.of("retention.ms", "-1"));
        var producer = producer();
        var olderReader = reader(older);
        var newerReader = reader(newer);

        fill(producer, older, 4, 300_000);
        fill(producer, newer, 4, 300_000);
        await().until(() -> start(olderReader) == 2);
        assertThat(start(newerReader)).isZero();

        fill(producer, newer, 6, 300_000);
        await().until(() -> start(newerReader) == 4);
        assertThat(readAll(olderReader)).isEmpty();
        assertThat(readAll(newerReader)).hasSize(6);
    }
}
