package io.millrace.saved;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** A stream with its settings, a moved start, transactions in every state, and a queue that it feeds. */
final class StreamExhibit extends Exhibit {
    StreamExhibit(Clients clients, Layer layer) {
        super(clients, layer);
    }

    @Override
    void leave() throws Exception {
        var configs = Map.of("retention.ms", "-1", "max.message.bytes", "12345");
        clients.kafka
                .createTopics(List.of(new NewTopic(named("events"), 2, (short) 1).configs(configs)))
                .all()
                .get();
        var limit = new AlterConfigOp(new ConfigEntry("log.retention.bytes", "987654321"), AlterConfigOp.OpType.SET);
        var brokers = new ConfigResource(ConfigResource.Type.BROKER, "");
        clients.kafka
                .incrementalAlterConfigs(Map.of(brokers, List.of(limit)))
                .all()
                .get();
        declare("fed", Map.of("x-source-stream", named("events"), "x-stream-offset", 1));

        var plain = clients.producer(Map.of("compression.type", "gzip"));
        plain.send(event("truncated")).get();
        plain.send(event("plain")).get();
        clients.kafka
                .deleteRecords(Map.of(partition(), RecordsToDelete.beforeOffset(1)))
                .all()
                .get();

        var producer = clients.producer(Map.of("transactional.id", named("writer")));
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(event("aborted")).get();
        producer.abortTransaction();
        producer.beginTransaction();
        producer.send(event("committed")).get();
        producer.commitTransaction();
        producer.beginTransaction();
        producer.send(event("open")).get();
        producer.sendOffsetsToTransaction(
                Map.of(partition(), new OffsetAndMetadata(2)),
                clients.consumer(Map.of("group.id", named("pending"))).groupMetadata());
        clients.amqp.basicAck(lease("fed"), false);
        lease("fed");
    }

    @Override
    void check() throws Exception {
        var topic = new ConfigResource(ConfigResource.Type.TOPIC, named("events"));
        var config = clients.kafka.describeConfigs(List.of(topic)).all().get().get(topic);
        assertThat(config.get("max.message.bytes").value()).isEqualTo("12345");
        assertThat(config.get("retention.bytes").value()).isEqualTo("987654321");

        var successor = clients.producer(Map.of("transactional.id", named("writer")));
        successor.initTransactions();
        successor.beginTransaction();
        successor.send(event("later")).get();
        successor.commitTransaction();

        var reader = clients.consumer(Map.of("isolation.level", "read_committed", "group.id", named("pending")));
        reader.assign(List.of(partition()));
        List<String> read = new ArrayList<>();
        await().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(() -> {
            reader.poll(Duration.ofMillis(50)).forEach(record -> read.add(record.value()));
            return read.contains("later");
        });
        assertThat(read).containsExactly("plain", "committed", "later");
        assertThat(drain("fed")).containsExactly("committed", "later");
    }

    private TopicPartition partition() {
        return new TopicPartition(named("events"), 1);
    }

    private ProducerRecord<String, String> event(String text) {
        return new ProducerRecord<>(named("events"), 1, "key", text);
    }
}
