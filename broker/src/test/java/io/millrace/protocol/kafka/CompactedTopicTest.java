package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;

class CompactedTopicTest extends KafkaFixture {
    @Test
    void aConsumerGetsTheLastOfEachKeyWithItsHeadersAndPassesAnEndThatIsGone() throws Exception {
        String topic = fresh("topic");
        TopicPartition partition = new TopicPartition(topic, 0);
        admin().createTopics(List.of(new NewTopic(topic, 1, (short) 1)
                        .configs(Map.of(
                                "cleanup.policy", "compact",
                                "max.compaction.lag.ms", "1",
                                "delete.retention.ms", "0"))))
                .all()
                .get();
        KafkaProducer<String, String> producer = producer("compression.type=zstd", "linger.ms=60000");
        for (int i = 0; i < 30; i++) {
            var unused = producer.send(new ProducerRecord<>(
                    topic, 0, "k" + i % 3, "v" + i, List.of(new RecordHeader("number", new byte[] {(byte) i}))));
        }
        producer.flush();
        var unused = producer.send(new ProducerRecord<>(topic, "k1", null));
        closeClients();
        // Only what a checkpoint has saved is compacted, and a stop takes one at once.
        server.restart();

        KafkaConsumer<String, String> consumer = reader(topic);
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (records.size() != 2) {
            records.clear();
            consumer.seek(partition, 0);
            while (consumer.position(partition) < 31) {
                assertThat(deadline - System.nanoTime()).as("time left").isPositive();
                consumer.poll(Duration.ofMillis(50)).forEach(records::add);
            }
        }

        assertThat(records)
                .extracting(record -> record.offset() + " " + record.key() + " " + record.value() + " "
                        + record.headers().lastHeader("number").value()[0])
                .containsExactly("27 k0 v27 27", "29 k2 v29 29");
        assertThat(consumer.offsetsForTimes(Map.of(partition, 0L))
                        .get(partition)
                        .offset())
                .isEqualTo(27);
    }
}
