package io.millrace.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The rows of Kafka. */
final class KafkaOperations {
    private static final Operation.Protocol KAFKA = new Operation.Protocol("Kafka", "AuthorizationException");

    private KafkaOperations() {}

    static List<Operation> all() {
        return List.of(
                admin(
                        "create a topic",
                        "configure new",
                        (admin, at) -> admin.createTopics(List.of(new NewTopic(at.name("new"), 1, (short) 1)))
                                .all()),
                admin(
                        "delete a topic",
                        "configure stream",
                        (admin, at) ->
                                admin.deleteTopics(List.of(at.name("stream"))).all()),
                admin(
                        "add partitions",
                        "configure stream",
                        (admin, at) -> admin.createPartitions(Map.of(at.name("stream"), NewPartitions.increaseTo(2)))
                                .all()),
                admin(
                        "configure a topic",
                        "configure stream",
                        (admin, at) -> set(
                                admin,
                                new ConfigResource(ConfigResource.Type.TOPIC, at.name("stream")),
                                "retention.ms")),
                admin(
                        "delete records",
                        "configure stream",
                        (admin, at) -> admin.deleteRecords(Map.of(at.partition(), RecordsToDelete.beforeOffset(1)))
                                .all()),
                admin(
                        "commit offsets",
                        "read group, read stream",
                        (admin, at) -> admin.alterConsumerGroupOffsets(
                                        at.name("group"), Map.of(at.partition(), new OffsetAndMetadata(1)))
                                .all()),
                admin(
                        "delete offsets",
                        "configure group, read stream",
                        (admin, at) -> admin.deleteConsumerGroupOffsets(at.name("group"), Set.of(at.partition()))
                                .all()),
                admin(
                        "delete a group",
                        "configure group",
                        (admin, at) -> admin.deleteConsumerGroups(List.of(at.name("group")))
                                .all()),
                admin(
                        "configure a group",
                        "configure group",
                        (admin, at) -> set(
                                admin,
                                new ConfigResource(ConfigResource.Type.GROUP, at.name("group")),
                                "consumer.session.timeout.ms")),
                admin(
                        "set a share group's offsets",
                        "read share, read stream",
                        (admin, at) -> admin.alterShareGroupOffsets(at.name("share"), Map.of(at.partition(), 1L))
                                .all()),
                admin(
                        "delete a share group's offsets",
                        "configure share, read stream",
                        (admin, at) -> admin.deleteShareGroupOffsets(at.name("share"), Set.of(at.name("stream")))
                                .all()),
                admin(
                        "delete a share group",
                        "configure share",
                        (admin, at) -> admin.deleteShareGroups(List.of(at.name("share")))
                                .all()),
                admin(
                        "fence a producer",
                        "write transaction",
                        (admin, at) -> admin.fenceProducers(List.of(at.name("transaction")))
                                .all()),
                KAFKA.row("produce", "write stream", at -> produce(at, false)),
                KAFKA.row("produce in a transaction", "write stream, write transaction", at -> produce(at, true)),
                KAFKA.row("fetch", "read stream", at -> consume(at, "")),
                KAFKA.row("consume in a classic group", "read stream, read group", at -> consume(at, "classic")),
                KAFKA.row("consume in a consumer group", "read stream, read group", at -> consume(at, "consumer")),
                KAFKA.row("consume in a share group", "read stream, read share", KafkaOperations::share));
    }

    private static Operation admin(String name, String needs, BiFunction<Admin, Stage, KafkaFuture<?>> call) {
        return KAFKA.row(name, needs, at -> call.apply(at.clients().kafka(), at).get());
    }

    private static KafkaFuture<?> set(Admin admin, ConfigResource resource, String setting) {
        AlterConfigOp change = new AlterConfigOp(new ConfigEntry(setting, "50000"), AlterConfigOp.OpType.SET);
        return admin.incrementalAlterConfigs(Map.of(resource, List.of(change))).all();
    }

    private static void produce(Stage at, boolean inTransaction) throws Exception {
        Map<String, Object> settings = at.site().kafka(at.login(), "PLAIN");
        if (inTransaction) {
            settings.put("transactional.id", at.name("transaction"));
        }
        var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        try {
            if (inTransaction) {
                producer.initTransactions();
                producer.beginTransaction();
            }
            producer.send(new ProducerRecord<>(at.name("stream"), "x")).get();
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    /** @param protocol of the group; empty for none */
    private static void consume(Stage at, String protocol) {
        try (KafkaConsumer<String, String> consumer = consumer(at, protocol)) {
            if (protocol.isEmpty()) {
                consumer.assign(List.of(at.partition()));
            } else {
                consumer.subscribe(List.of(at.name("stream")));
            }
            assertThat(consumer.poll(Duration.ofSeconds(20))).hasSize(1);
        }
    }

    private static void share(Stage at) {
        Map<String, Object> settings = at.site().kafka(at.login(), "PLAIN");
        settings.putAll(Map.of("group.id", at.name("share"), "fetch.max.wait.ms", 10));
        try (var worker = new KafkaShareConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            worker.subscribe(List.of(at.name("stream")));
            await().pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> worker.poll(Duration.ofMillis(50)).count() == 1);
        }
    }

    private static KafkaConsumer<String, String> consumer(Stage at, String protocol) {
        Map<String, Object> settings = at.site().kafka(at.login(), "PLAIN");
        settings.putAll(Map.of("auto.offset.reset", "earliest", "enable.auto.commit", false, "fetch.max.wait.ms", 10));
        if (!protocol.isEmpty()) {
            settings.putAll(Map.of("group.id", at.name("group"), "group.protocol", protocol));
        }
        return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    }
}
