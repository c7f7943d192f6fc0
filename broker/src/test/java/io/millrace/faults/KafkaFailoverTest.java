package io.millrace.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.protocol.kafka.RawClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Kafka's clients on real processes that die or lag. Each test leaves the cluster whole for the next. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KafkaFailoverTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final List<String> WORDS = List.of("water", "turns", "the", "wheel", "by", "night");
    private static final int PARTITIONS = 3;
    private static final int MAX_LINES_AHEAD = 50;
    private static final int RECORDS = 3_000;

    private Cluster cluster;

    @BeforeAll
    void found(@TempDir Path folder) {
        cluster = Cluster.found(folder, 3, Launch.light(), Cluster.Links.PROXIED);
    }

    @AfterEach
    void heal() {
        cluster.network().heal();
        cluster.startStopped();
        cluster.awaitHealthy();
        assertThat(cluster.complaints()).isEmpty();
    }

    @AfterAll
    void end() {
        cluster.close();
    }

    @Test
    void aWordCountStaysExactWhileTheLeaderIsKilled(@TempDir Path state) throws Exception {
        create("lines", "counts");
        try (KafkaStreams counter = wordCount(state);
                var producer = new KafkaProducer<>(config(), new StringSerializer(), new StringSerializer());
                var consumer = new KafkaConsumer<>(
                        config("isolation.level=read_committed", "auto.offset.reset=earliest"),
                        new StringDeserializer(),
                        new LongDeserializer())) {
            consumer.assign(partitionsOf("counts"));
            Tally tally = new Tally(producer, consumer);
            counter.start();
            tally.writeUntilCounted(1);

            cluster.leader().kill();

            // By then a line that was written after the kill has come through.
            tally.writeUntilCounted(tally.lines + 1);
            tally.awaitAll();
        }
    }

    /** The leader serves one of the partitions, and orders the batches of all. */
    @Test
    void anIdempotentProducerWritesEachRecordOnceAndInOrderWhileTheLeaderIsKilled() throws Exception {
        create("numbers");
        List<Future<RecordMetadata>> receipts = new ArrayList<>();
        try (var producer = new KafkaProducer<>(
                config("enable.idempotence=true", "batch.size=200"), new StringSerializer(), new StringSerializer())) {
            Member leader = cluster.leader();
            for (int number = 0; number < RECORDS; number++) {
                receipts.add(producer.send(new ProducerRecord<>("numbers", number % PARTITIONS, "", "value")));
            }
            receipts.get(RECORDS / 10).get();
            leader.kill();
        }
        for (int number = 0; number < RECORDS; number++) {
            assertThat(receipts.get(number).get().offset()).isEqualTo(number / PARTITIONS);
        }
        try (var consumer = new KafkaConsumer<>(config(), new StringDeserializer(), new StringDeserializer())) {
            assertThat(consumer.endOffsets(partitionsOf("numbers")).values()).containsOnly((long) RECORDS / PARTITIONS);
        }
    }

    @Test
    void aConsumerThatMovesToANodeThatLagsIsNotOutOfRange() throws Exception {
        Member leader = cluster.leader();
        Member laggard = cluster.follower();
        try (RawClient ahead = new RawClient(leader.kafkaPort());
                RawClient behind = new RawClient(laggard.kafkaPort())) {
            ahead.create("moving");
            behind.fetch("moving", 0);
            for (int round = 0; round < 3; round++) {
                cluster.network().cut(leader, laggard);
                long offset = ahead.produce("moving", "read", "unread").baseOffset() + 1;
                behind.beginFetch("moving", offset);
                // A round through the leader, which gives a wrong answer the time to be given.
                assertThat(ahead.fetch("moving", offset + 2).errorCode()).isEqualTo(Errors.OFFSET_OUT_OF_RANGE.code());
                cluster.network().heal();

                var fetched = behind.fetched();
                assertThat(Errors.forCode(fetched.errorCode())).isEqualTo(Errors.NONE);
                assertThat(fetched.highWatermark()).isEqualTo(offset + 1);
            }
        }
    }

    @Test
    void aNodeThatHasLostItsDataTakesACompactedTopicAndGoesOnCompactingIt() throws Exception {
        Map<String, String> eager =
                Map.of("cleanup.policy", "compact", "max.compaction.lag.ms", "1", "delete.retention.ms", "0");
        try (Admin admin = Admin.create(config());
                var producer = new KafkaProducer<>(config(), new StringSerializer(), new StringSerializer())) {
            admin.createTopics(List.of(new NewTopic("keyed", 1, (short) 3).configs(eager)))
                    .all()
                    .get();
            for (String key : List.of("a", "b", "a", "c")) {
                producer.send(new ProducerRecord<>("keyed", key, "value")).get();
            }
            awaitOffsets(cluster.leader(), "keyed", 1, 2, 3);

            producer.send(new ProducerRecord<>("keyed", "b", null)).get();
            producer.send(new ProducerRecord<>("keyed", "c", "later")).get();
        }
        Member emptied = cluster.follower();
        emptied.kill();
        emptied.empty();
        heal();

        cluster.members().forEach(member -> awaitOffsets(member, "keyed", 2, 5));
    }

    /** Until this node's own replica of the first partition has records at just these offsets. */
    private static void awaitOffsets(Member member, String topic, long... expected) {
        await().atMost(PATIENCE).untilAsserted(() -> {
            try (RawClient client = new RawClient(member.kafkaPort())) {
                assertThat(FetchResponse.recordsOrFail(client.fetch(topic, 0)).records())
                        .extracting(record -> record.offset())
                        .containsExactlyElementsOf(
                                LongStream.of(expected).boxed().toList());
            }
        });
    }

    /** Without a cache, each word gives an update, so one that is lost or doubled shows. */
    private KafkaStreams wordCount(Path state) {
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream("lines", Consumed.with(Serdes.String(), Serdes.String()))
                .flatMapValues(line -> List.of(line.split(" ", -1)))
                .groupBy((key, word) -> word, Grouped.with(Serdes.String(), Serdes.String()))
                .count(Materialized.as(Stores.inMemoryKeyValueStore("words")))
                .toStream()
                .to("counts", Produced.with(Serdes.String(), Serdes.Long()));
        return new KafkaStreams(
                builder.build(),
                config(
                        "application.id=word-count",
                        "processing.guarantee=exactly_once_v2",
                        "statestore.cache.max.bytes=0",
                        "state.dir=" + state));
    }

    private void create(String... topics) throws Exception {
        try (Admin admin = Admin.create(config())) {
            admin.createTopics(Stream.of(topics)
                            .map(name -> new NewTopic(name, PARTITIONS, (short) 3))
                            .toList())
                    .all()
                    .get();
        }
    }

    private static List<TopicPartition> partitionsOf(String topic) {
        return IntStream.range(0, PARTITIONS)
                .mapToObj(index -> new TopicPartition(topic, index))
                .toList();
    }

    private Properties config(String... settings) {
        Properties config = new Properties();
        config.put(
                "bootstrap.servers",
                cluster.members().stream()
                        .map(member -> Ports.HOST + ":" + member.kafkaPort())
                        .collect(Collectors.joining(",")));
        for (String setting : settings) {
            config.put(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
        }
        return config;
    }

    /** Each line has each word once, so each word's counts must come as 1, 2, 3 and so on, up to the number of lines. */
    private static final class Tally {
        private final KafkaProducer<String, String> producer;
        private final KafkaConsumer<String, Long> consumer;
        private final Map<String, Long> counts = new HashMap<>();
        private long lines;

        Tally(KafkaProducer<String, String> producer, KafkaConsumer<String, Long> consumer) {
            this.producer = producer;
            this.consumer = consumer;
            WORDS.forEach(word -> counts.put(word, 0L));
        }

        void writeUntilCounted(long least) {
            Poll.until("counts of " + least, PATIENCE, () -> {
                long counted = readCounts();
                if (lines - counted < MAX_LINES_AHEAD) {
                    var unused =
                            producer.send(new ProducerRecord<>("lines", "line " + lines++, String.join(" ", WORDS)));
                }
                return counted >= least;
            });
        }

        void awaitAll() {
            producer.flush();
            Poll.until("counts of " + lines, PATIENCE, () -> readCounts() >= lines);
            assertThat(counts.values()).containsOnly(lines);
        }

        /** Returns the lowest. */
        private long readCounts() {
            consumer.poll(Duration.ZERO)
                    .forEach(update -> assertThat(update.value())
                            .as(update.key())
                            .isEqualTo(counts.merge(update.key(), 1L, Long::sum)));
            return Collections.min(counts.values());
        }
    }
}
