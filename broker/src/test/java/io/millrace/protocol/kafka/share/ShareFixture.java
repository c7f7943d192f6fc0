package io.millrace.protocol.kafka.share;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.protocol.kafka.KafkaFixture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.SharePartitionOffsetInfo;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.BeforeEach;

/** Each test has a topic of one partition, and a share group that starts at the earliest record. */
abstract class ShareFixture extends KafkaFixture {
    Admin admin;
    String group;
    String topic;
    TopicPartition partition;

    @Override
    protected String[] settings() {
        return new String[] {
            "kafka.group.share.heartbeat.interval.ms=50",
            "kafka.group.share.min.record.lock.duration.ms=1000",
            "kafka.group.share.record.lock.duration.ms=60000"
        };
    }

    @BeforeEach
    void createTopicAndGroup() throws Exception {
        admin = admin();
        group = fresh("workers");
        useTopic(1);
        configure("share.auto.offset.reset", "earliest");
    }

    void useTopic(int partitions) throws Exception {
        topic = fresh("jobs");
        partition = new TopicPartition(topic, 0);
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                .all()
                .get();
    }

    void configure(String name, String value) throws Exception {
        AlterConfigOp change = new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
        admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.GROUP, group), List.of(change)))
                .all()
                .get();
    }

    /** As few batches as hold them. */
    void produce(List<String> values) {
        var producer = producer("linger.ms=30000", "partitioner.class=" + RoundRobinPartitioner.class.getName());
        for (String value : values) {
            var unused = producer.send(new ProducerRecord<>(topic, value));
        }
        producer.flush();
    }

    static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toList();
    }

    Map<TopicPartition, SharePartitionOffsetInfo> offsets() throws Exception {
        return admin.listShareGroupOffsets(Map.of(group, new ListShareGroupOffsetsSpec()))
                .partitionsToOffsetInfo(group)
                .get();
    }

    String progress() throws Exception {
        SharePartitionOffsetInfo info = offsets().get(partition);
        return "start " + info.startOffset() + ", lag " + info.lag().orElseThrow();
    }

    KafkaShareConsumer<String, String> worker(String... settings) {
        Map<String, Object> config = config(settings);
        config.put("group.id", group);
        config.put("fetch.max.wait.ms", "20");
        var worker = closedLater(new KafkaShareConsumer<>(config, new StringDeserializer(), new StringDeserializer()));
        worker.subscribe(List.of(topic));
        return worker;
    }

    /** The next poll that brings any. */
    static List<ConsumerRecord<String, String>> next(KafkaShareConsumer<String, String> worker) {
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (records.isEmpty()) {
            assertThat(deadline - System.nanoTime()).as("time left").isPositive();
            worker.poll(Duration.ofMillis(20)).forEach(records::add);
        }
        return records;
    }

    static void commit(KafkaShareConsumer<String, String> worker) {
        assertThat(worker.commitSync().values()).allMatch(Optional::isEmpty);
    }

    static List<String> describe(List<ConsumerRecord<String, String>> records) {
        return records.stream().map(ShareFixture::describe).toList();
    }

    static String describe(ConsumerRecord<String, String> record) {
        return record.value() + "#" + record.deliveryCount().orElseThrow();
    }
}
