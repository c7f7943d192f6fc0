package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;

class CompactedTopicTest extends StreamFixture {
    private static final Map<String, String> EAGER = Map.of(
            "cleanup.policy", "compact",
            "max.compaction.lag.ms", "1",
            "delete.retention.ms", "0");

    @Override
    protected String[] settings() {
        return new String[] {"kafka.group.share.heartbeat.interval.ms=50"};
    }

    @Test
    void aConsumerGetsTheLastOfEachKeyWithItsHeadersAndPassesAnEndThatIsGone() throws Exception {
        String topic = topic(EAGER);
        var producer = producer("compression.type=zstd", "linger.ms=60000");
        for (int i = 0; i < 30; i++) {
            var unused = producer.send(new ProducerRecord<>(
                    topic, 0, "k" + i % 3, "v" + i, List.of(new RecordHeader("number", new byte[] {(byte) i}))));
        }
        producer.flush();
        var unused = producer.send(new ProducerRecord<>(topic, "k1", null));
        closeClients();
        // Only what a checkpoint has saved is compacted, and a stop takes one at once.
        server.restart();

        var reader = reader(topic);
        assertThat(await().until(() -> readAll(reader), records -> records.size() == 2))
                .extracting(record -> record.offset() + " " + record.key() + " " + record.value() + " "
                        + record.headers().lastHeader("number").value()[0])
                .containsExactly("27 k0 v27 27", "29 k2 v29 29");
        assertThat(reader.offsetsForTimes(Map.of(partitionOf(reader), 0L)).values())
                .singleElement()
                .matches(found -> found.offset() == 27);
        assertThat(sharedOut(topic, 2)).containsExactly("v27", "v29");
    }

    @Test
    void onlyCommittedRecordsReplaceOthersAndProducersOutliveTheirBatches() throws Exception {
        String topic = topic(EAGER);
        var idempotent = producer();
        send(idempotent, topic, "a", "replaced");
        // Each record lingers for longer than a section is open.
        var transactional = producer("transactional.id=" + fresh("writer"), "linger.ms=5");
        transactional.initTransactions();
        transactional.beginTransaction();
        send(transactional, topic, "a", "committed");
        send(transactional, topic, "b", "committed");
        transactional.commitTransaction();
        transactional.beginTransaction();
        send(transactional, topic, "a", "aborted");
        transactional.abortTransaction();
        transactional.beginTransaction();
        send(transactional, topic, "b", "open");

        var reader = reader(topic);
        await().untilAsserted(() -> assertThat(pairs(reader)).containsExactly("a=committed", "b=committed", "b=open"));

        transactional.abortTransaction();
        send(idempotent, topic, "c", "later");
        assertThat(pairs(reader(topic, "isolation.level=read_committed")))
                .containsExactly("a=committed", "b=committed", "c=later");
    }

    @Test
    void aRecordWithoutAKeyIsRefused() throws Exception {
        String topic = topic(EAGER);

        assertThatThrownBy(() -> send(producer(), topic, null, "value"))
                .cause()
                .isInstanceOf(InvalidRecordException.class)
                .hasMessageContaining("needs a key");
    }

    /** What a share group gets from the topic's start. */
    private List<String> sharedOut(String topic, int count) throws Exception {
        String group = fresh("workers");
        var earliest =
                new AlterConfigOp(new ConfigEntry("share.auto.offset.reset", "earliest"), AlterConfigOp.OpType.SET);
        admin().incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.GROUP, group), List.of(earliest)))
                .all()
                .get();
        var worker = closedLater(new KafkaShareConsumer<>(
                config("group.id=" + group, "fetch.max.wait.ms=20", "max.poll.records=1"),
                new StringDeserializer(),
                new StringDeserializer()));
        worker.subscribe(List.of(topic));
        List<String> values = new ArrayList<>();
        await().until(() -> {
            worker.poll(Duration.ofMillis(50)).forEach(record -> values.add(record.value()));
            return values.size() >= count;
        });
        return values;
    }

    private static void send(KafkaProducer<String, String> producer, String topic, String key, String value)
            throws Exception {
        producer.send(new ProducerRecord<>(topic, key, value)).get();
    }

    private static List<String> pairs(KafkaConsumer<String, String> reader) {
        return readAll(reader).stream()
                .map(record -> record.key() + "=" + record.value())
                .toList();
    }
}
