package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordsTest extends KafkaFixture {
    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
    void recordsComeBackInOrderFromMemoryAndFromDisk(String codec) throws Exception {
        String topic = fresh("topic");
        List<String> sent =
                IntStream.range(0, 3_000).mapToObj(n -> n + "x".repeat(n % 200)).toList();
        var producer = producer("compression.type=" + codec);
        sent.forEach(value -> {
            var unused = producer.send(new ProducerRecord<>(topic, value));
        });
        producer.flush();
        assertThat(values(reader(topic), sent.size())).isEqualTo(sent);

        closeClients();
        server.restart();

        var reader = reader(topic, "max.partition.fetch.bytes=20000");
        reader.seek(new TopicPartition(topic, 0), 1_234);
        assertThat(values(reader, sent.size() - 1_234)).isEqualTo(sent.subList(1_234, sent.size()));
    }

    @Test
    void aWaitingFetchEndsWithTheNextRecord() throws Exception {
        String topic = fresh("topic");
        var producer = producer();
        producer.send(new ProducerRecord<>(topic, "first")).get();
        var reader = reader(topic, "fetch.max.wait.ms=120000", "request.timeout.ms=130000");
        assertThat(values(reader, 1)).containsExactly("first");

        producer.send(new ProducerRecord<>(topic, "second")).get();

        assertThat(values(reader, 1)).containsExactly("second");
        reader.close(CloseOptions.timeout(Duration.ZERO));
    }

    @Test
    void aTimestampFindsTheFirstRecordAtOrAfterIt() throws Exception {
        TopicPartition partition = new TopicPartition(fresh("topic"), 0);
        var producer = producer();
        for (long timestamp : new long[] {20, 60, 40, 80}) {
            producer.send(new ProducerRecord<>(partition.topic(), 0, timestamp, "key", "x".repeat(700_000)))
                    .get();
        }
        var consumer = consumer();

        assertThat(LongStream.of(0, 21, 40, 61, 81)
                        .mapToObj(time -> consumer.offsetsForTimes(Map.of(partition, time))
                                .get(partition))
                        .map(found -> found == null ? "none" : found.offset() + "@" + found.timestamp()))
                .containsExactly("0@20", "1@60", "1@60", "3@80", "none");
    }

    @Test
    void aReaderOfCommittedRecordsSeesNoOthers() throws Exception {
        String topic = fresh("topic");
        var producer = producer("transactional.id=" + fresh("writer"));
        producer.initTransactions();
        for (String value : List.of("kept", "aborted", "kept too", "open")) {
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, value)).get();
            if (value.startsWith("kept")) {
                producer.commitTransaction();
            } else if (value.equals("aborted")) {
                producer.abortTransaction();
            }
        }
        var committed = reader(topic, "isolation.level=read_committed");

        assertThat(values(committed, 2)).containsExactly("kept", "kept too");
        assertThat(committed.endOffsets(committed.assignment()).values()).containsExactly(6L);
        assertThat(values(reader(topic), 4)).containsExactly("kept", "aborted", "kept too", "open");
    }

    @Test
    void aNewHolderOfATransactionalIdFencesTheOldOff() throws Exception {
        String topic = fresh("topic");
        String id = "transactional.id=" + fresh("writer");
        var old = producer(id);
        old.initTransactions();
        old.beginTransaction();
        old.send(new ProducerRecord<>(topic, "old")).get();

        var next = producer(id);
        next.initTransactions();
        next.beginTransaction();
        next.send(new ProducerRecord<>(topic, "new")).get();
        next.commitTransaction();

        assertThatThrownBy(old::commitTransaction).isInstanceOf(ProducerFencedException.class);
        assertThat(values(reader(topic, "isolation.level=read_committed"), 1)).containsExactly("new");
    }
}
