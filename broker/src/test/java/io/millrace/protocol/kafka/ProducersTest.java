package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.transaction.ProducerId;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.EndTxnResponse;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the newest client never sends, or never lets a test see: the first form of transactions, and repeats. */
class ProducersTest extends KafkaFixture {
    private static final int LAST_PRODUCE_OF_FIRST_FORM = 11;

    private String topic;
    private String transaction;
    private RawClient client;

    @BeforeEach
    void connect() throws IOException {
        topic = fresh("topic");
        transaction = fresh("writer");
        client = closedLater(new RawClient(server.kafkaPort()));
        client.create(topic);
    }

    @Test
    void inTheFirstFormAPartitionIsAddedBeforeItIsWritten() throws IOException {
        String second = fresh("topic");
        client.create(second);
        ProducerId producer = init(transaction, 60_000);

        assertThat(write(topic, producer, 0, "too early")).isEqualTo(Errors.INVALID_TXN_STATE);
        assertThat(add(producer, 3, topic, "unknown"))
                .containsOnly(Errors.OPERATION_NOT_ATTEMPTED, Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(end(producer, true, 4)).isEqualTo(Errors.INVALID_TXN_STATE);
        int number = 0;
        for (String value : List.of("kept", "aborted", "kept too")) {
            boolean commit = value.startsWith("kept");
            assertThat(add(producer, 3, topic, second)).containsOnly(Errors.NONE);
            assertThat(List.of(write(topic, producer, number, value), write(second, producer, number, value)))
                    .containsOnly(Errors.NONE);
            assertThat(List.of(end(producer, commit, 4), end(producer, commit, 0), end(producer, !commit, 4)))
                    .containsExactly(Errors.NONE, Errors.NONE, Errors.INVALID_TXN_STATE);
            number++;
        }
        assertThat(write(topic, producer, number, "too late")).isEqualTo(Errors.INVALID_TXN_STATE);

        for (String each : List.of(topic, second)) {
            assertThat(values(reader(each, "isolation.level=read_committed"), 2))
                    .containsExactly("kept", "kept too");
        }
    }

    @Test
    void aFencedProducerIsToldSoInTheWordsOfItsVersion() throws IOException {
        ProducerId old = init(transaction, 60_000);
        add(old, 0, topic);
        write(topic, old, 0, "old");

        assertThat(init(transaction, 60_000)).isEqualTo(new ProducerId(old.id(), old.epoch() + 1));

        assertThat(client.fetch(topic, 0).lastStableOffset()).isEqualTo(2);
        assertThat(write(topic, old, 1, "late")).isEqualTo(Errors.INVALID_PRODUCER_EPOCH);
        assertThat(add(old, 1, topic)).containsOnly(Errors.INVALID_PRODUCER_EPOCH);
        assertThat(add(old, 2, topic)).containsOnly(Errors.PRODUCER_FENCED);
        assertThat(end(old, true, 1)).isEqualTo(Errors.INVALID_PRODUCER_EPOCH);
        assertThat(end(old, true, 2)).isEqualTo(Errors.PRODUCER_FENCED);
        assertThat(end(new ProducerId(old.id() + 1, 1), true, 4)).isEqualTo(Errors.INVALID_PRODUCER_ID_MAPPING);
    }

    @Test
    void aTransactionThatTimesOutIsAbortedAndItsProducerMayGoOn() throws IOException {
        ProducerId producer = init(transaction, 1);
        // In the second form, one request both begins it and writes.
        client.produce(
                Wire.produce(topic, Wire.numberedBatch(producer.id(), 0, 0, true, "slow"))
                        .setTransactionalId(transaction),
                12);
        client.produce(topic, "plain");

        assertThat(values(reader(topic, "isolation.level=read_committed"), 1)).containsExactly("plain");
        assertThat(end(producer, true, 5)).isEqualTo(Errors.PRODUCER_FENCED);
        assertThat(end(producer, false, 3)).isEqualTo(Errors.PRODUCER_FENCED);
        assertThat(end(producer, false, 5)).isEqualTo(Errors.NONE);
        var again = new InitProducerIdRequestData()
                .setTransactionalId(transaction)
                .setTransactionTimeoutMs(1)
                .setProducerId(producer.id())
                .setProducerEpoch((short) 0);
        assertThat(((InitProducerIdResponseData) client.ask(again, 4).data()).producerEpoch())
                .isEqualTo((short) 1);

        init(transaction, 60_000);
        assertThat(end(producer, false, 5)).isEqualTo(Errors.PRODUCER_FENCED);
        assertThat(client.ask(again, 4).errorCounts()).containsOnlyKeys(Errors.PRODUCER_FENCED);
    }

    @Test
    void repeatsGapsAndOpenTransactionsAreKnownAfterARestart() throws IOException {
        ProducerId plain = init(null, 0);
        ProducerId transactional = init(transaction, 600_000);
        send(plain, 0, "a", "b");
        send(plain, 2, "c");
        add(transactional, 3, topic);
        write(topic, transactional, 0, "open");

        server.restart();
        client = closedLater(new RawClient(server.kafkaPort()));

        assertThat(send(plain, 2, "c").baseOffset()).isEqualTo(2);
        assertThat(send(plain, 0, "a", "b").baseOffset()).isZero();
        assertThat(send(plain, 4, "gap").errorCode()).isEqualTo(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER.code());
        assertThat(send(plain, 3, "d").baseOffset()).isEqualTo(4);
        assertThat(init(null, 0).id()).isGreaterThan(transactional.id());
        assertThat(client.fetch(topic, 0).lastStableOffset()).isEqualTo(3);
        assertThat(end(transactional, true, 4)).isEqualTo(Errors.NONE);
        assertThat(values(reader(topic, "isolation.level=read_committed"), 5))
                .containsExactly("a", "b", "c", "open", "d");
    }

    @Test
    void sequenceNumbersWrapAndStartAgainWithEachEpoch() throws IOException {
        ProducerId producer = init(null, 0);
        ProducerId next = new ProducerId(producer.id(), 1);

        assertThat(List.of(
                        send(producer, Integer.MAX_VALUE, "a", "b"),
                        send(producer, 1, "c"),
                        send(next, 2, "d"),
                        send(next, 0, "d"),
                        send(producer, 2, "e")))
                .extracting(result -> Errors.forCode(result.errorCode()))
                .containsExactly(
                        Errors.NONE,
                        Errors.NONE,
                        Errors.OUT_OF_ORDER_SEQUENCE_NUMBER,
                        Errors.NONE,
                        Errors.INVALID_PRODUCER_EPOCH);
    }

    @Test
    void aBatchThatDoesNotGiveItsHighestTimestampComesBackWithIt() throws IOException {
        byte[] sent = Wire.batch("a");
        MemoryRecords.readableRecords(ByteBuffer.wrap(sent))
                .batches()
                .forEach(batch -> batch.setMaxTimestamp(TimestampType.CREATE_TIME, -1));
        client.produce(Wire.produce(topic, sent), 3);

        var fetched = ((MemoryRecords) client.fetch(topic, 0).records()).firstBatch();

        assertThat(fetched.maxTimestamp()).isEqualTo(1_000);
        assertThat(fetched.isValid()).isTrue();
    }

    @Test
    void underLogAppendTimeProducerConsumerAndSearchAllSeeTheBrokersTime() throws Exception {
        TopicPartition partition = new TopicPartition(fresh("topic"), 0);
        admin().createTopics(List.of(new NewTopic(partition.topic(), 1, (short) 1)
                        .configs(Map.of("message.timestamp.type", "LogAppendTime"))))
                .all()
                .get();

        long stamped = producer("compression.type=gzip")
                .send(new ProducerRecord<>(partition.topic(), 0, 5L, "key", "value"))
                .get()
                .timestamp();

        assertThat(stamped).isGreaterThan(5);
        var reader = reader(partition.topic());
        var record = take(reader, 1).get(0);
        assertThat(record.timestampType()).isEqualTo(TimestampType.LOG_APPEND_TIME);
        assertThat(record.timestamp()).isEqualTo(stamped);
        assertThat(reader.offsetsForTimes(Map.of(partition, 6L)).get(partition).timestamp())
                .isEqualTo(stamped);
    }

    private ProducerId init(String name, int timeoutMillis) throws IOException {
        var response = (InitProducerIdResponseData) client.ask(
                        new InitProducerIdRequestData().setTransactionalId(name).setTransactionTimeoutMs(timeoutMillis),
                        0)
                .data();
        assertThat(response.errorCode()).isZero();
        return new ProducerId(response.producerId(), response.producerEpoch());
    }

    private Set<Errors> add(ProducerId producer, int version, String... topics) throws IOException {
        AddPartitionsToTxnRequestData request = new AddPartitionsToTxnRequestData()
                .setV3AndBelowTransactionalId(transaction)
                .setV3AndBelowProducerId(producer.id())
                .setV3AndBelowProducerEpoch((short) producer.epoch());
        for (String name : topics) {
            request.v3AndBelowTopics()
                    .add(new AddPartitionsToTxnTopic().setName(name).setPartitions(List.of(0)));
        }
        return client.ask(request, version).errorCounts().keySet();
    }

    private Errors write(String name, ProducerId producer, int number, String value) throws IOException {
        byte[] batch = Wire.numberedBatch(producer.id(), producer.epoch(), number, true, value);
        return Errors.forCode(
                client.produce(Wire.produce(name, batch).setTransactionalId(transaction), LAST_PRODUCE_OF_FIRST_FORM)
                        .errorCode());
    }

    private PartitionProduceResponse send(ProducerId producer, int first, String... values) throws IOException {
        return client.produce(
                Wire.produce(topic, Wire.numberedBatch(producer.id(), producer.epoch(), first, false, values)), 3);
    }

    private Errors end(ProducerId producer, boolean commit, int version) throws IOException {
        EndTxnRequestData request = new EndTxnRequestData()
                .setTransactionalId(transaction)
                .setProducerId(producer.id())
                .setProducerEpoch((short) producer.epoch())
                .setCommitted(commit);
        return ((EndTxnResponse) client.ask(request, version)).error();
    }
}
