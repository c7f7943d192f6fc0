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
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** For tests of what a topic with one partition keeps. */
abstract class StreamFixture extends KafkaFixture {
    static ConditionFactory await() {
        return Awaitility.await().atMost(PATIENCE).pollInSameThread();
    }

    String topic(Map<String, String> configs) throws Exception {
        String topic = fresh("topic");
        admin().createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(configs)))
                .all()
                .get();
        return topic;
    }

    /** Writes records of this size, each as a batch of its own. */
    static void fill(KafkaProducer<String, String> producer, String topic, int count, int bytes) throws Exception {
        String value = "x".repeat(bytes);
        for (int left = count; left > 0; left--) {
            producer.send(new ProducerRecord<>(topic, value)).get();
        }
    }

    static long start(KafkaConsumer<String, String> reader) {
        return reader.beginningOffsets(reader.assignment()).get(partitionOf(reader));
    }

    /** From its partition's start to its end, which the reader must reach even if the last offsets are gone. */
    static List<ConsumerRecord<String, String>> readAll(KafkaConsumer<String, String> reader) {
        long end = reader.endOffsets(reader.assignment()).get(partitionOf(reader));
        reader.seekToBeginning(reader.assignment());
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (reader.position(partitionOf(reader)) < end) {
            assertThat(deadline - System.nanoTime()).as("time left").isPositive();
            reader.poll(Duration.ofMillis(50)).forEach(records::add);
        }
        return records;
    }

    static TopicPartition partitionOf(KafkaConsumer<String, String> reader) {
        return reader.assignment().iterator().next();
    }
}
