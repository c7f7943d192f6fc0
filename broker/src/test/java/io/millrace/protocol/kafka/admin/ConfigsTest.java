package io.millrace.protocol.kafka.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ConfigEntry.ConfigSource;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class ConfigsTest extends AdminFixture {
    private static final ConfigResource BROKER = new ConfigResource(ConfigResource.Type.BROKER, "1");
    private static final ConfigResource CLUSTER = new ConfigResource(ConfigResource.Type.BROKER, "");

    @Override
    protected String[] settings() {
        return new String[] {"kafka.log.retention.hours=2", "kafka.delete.topic.enable=false"};
    }

    @Test
    void aConfigComesWithItsTypeAndTheValuesThatItOverrides() throws Exception {
        ConfigEntry retention =
                configs(newTopic(Map.of("retention.ms", "5000"))).get("retention.ms");

        assertThat(retention.type()).isEqualTo(ConfigEntry.ConfigType.LONG);
        assertThat(retention.source()).isEqualTo(ConfigSource.DYNAMIC_TOPIC_CONFIG);
        assertThat(retention.synonyms())
                .extracting(each -> each.name() + "=" + each.value() + " " + each.source())
                .containsExactly(
                        "retention.ms=5000 DYNAMIC_TOPIC_CONFIG",
                        "log.retention.ms=7200000 STATIC_BROKER_CONFIG",
                        "log.retention.ms=604800000 DEFAULT_CONFIG");
    }

    /** Mirroring and migration tools copy a topic in this way. */
    @Test
    void everyConfigThatIsDescribedCanBeSet() throws Exception {
        Map<String, String> described = configs(newTopic(Map.of())).entries().stream()
                .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));

        assertThat(configs(newTopic(described)).entries()).hasSize(37).allSatisfy(entry -> {
            assertThat(entry.value()).isEqualTo(described.get(entry.name()));
            assertThat(entry.source()).isEqualTo(ConfigSource.DYNAMIC_TOPIC_CONFIG);
        });
    }

    @Test
    void aListIsEditedFromTheValueInForce() throws Exception {
        ConfigResource topic = newTopic(Map.of());

        alter(topic, OpType.APPEND, "cleanup.policy", "compact, delete").get();
        assertThat(configs(topic).get("cleanup.policy").value()).isEqualTo("delete,compact");
        alter(topic, OpType.SUBTRACT, "cleanup.policy", "delete").get();
        assertThat(configs(topic).get("cleanup.policy").value()).isEqualTo("compact");
        alter(topic, OpType.DELETE, "cleanup.policy", "").get();
        assertThat(configs(topic).get("cleanup.policy").isDefault()).isTrue();
    }

    @Test
    void anAppendToABrokersListThatIsUndoneLeavesNoTrace() throws Exception {
        ConfigResource topic = newTopic(Map.of());

        alter(BROKER, OpType.APPEND, "log.cleanup.policy", "compact").get();
        assertThat(configs(topic).get("cleanup.policy").value()).isEqualTo("delete,compact");
        alter(BROKER, OpType.SUBTRACT, "log.cleanup.policy", "compact").get();
        assertThat(configs(topic).get("cleanup.policy").isDefault()).isTrue();
    }

    @Test
    void aBadChangeIsRefusedByName() throws Exception {
        ConfigResource topic = newTopic(Map.of("max.compaction.lag.ms", "10"));

        assertRefused(
                alter(topic, OpType.SET, "retention.ms", "-2"),
                Errors.INVALID_CONFIG,
                "retention.ms must be a whole number from -1 up");
        assertRefused(alter(topic, OpType.SET, "cleanup.policy", "undeleted"), Errors.INVALID_CONFIG, "cleanup.policy");
        assertRefused(
                alter(topic, OpType.SET, "min.cleanable.dirty.ratio", "NaN"), Errors.INVALID_CONFIG, "from 0 to 1");
        assertRefused(
                alter(topic, OpType.SET, "min.compaction.lag.ms", "11"),
                Errors.INVALID_CONFIG,
                "max.compaction.lag.ms");
        assertRefused(alter(topic, OpType.APPEND, "retention.ms", "1"), Errors.INVALID_CONFIG, "not a list");
        assertRefused(alter(BROKER, OpType.SET, "num.partitions", "9"), Errors.INVALID_REQUEST, "num.partitions");
        assertRefused(
                alter(new ConfigResource(ConfigResource.Type.TOPIC, "absent"), OpType.SET, "flush.ms", "1"),
                Errors.UNKNOWN_TOPIC_OR_PARTITION,
                "absent");
        assertRefused(
                admin.deleteTopics(List.of(topic.name())).all(), Errors.TOPIC_DELETION_DISABLED, "delete.topic.enable");
    }

    @Test
    void aDefaultThatAClientAltersIsObeyedAndSurvivesARestart() throws Exception {
        ProducerRecord<String, String> large = new ProducerRecord<>(topic(1, Map.of()), "x".repeat(500));
        alter(CLUSTER, OpType.SET, "message.max.bytes", "200").get();
        assertTooLarge(large);

        closeClients();
        server.restart();
        connect();

        assertTooLarge(large);
        assertThat(configs(CLUSTER).entries()).extracting(ConfigEntry::name).containsExactly("message.max.bytes");
        alter(BROKER, OpType.DELETE, "message.max.bytes", "").get();
        assertThat(producer().send(large).get().offset()).isZero();
    }

    @Test
    void theBrokerShowsItsSettingsAndItsLogLevel() throws Exception {
        ConfigEntry deletion = configs(BROKER).get("delete.topic.enable");

        assertThat(List.of(deletion.value(), deletion.source(), deletion.type(), deletion.isReadOnly()))
                .isEqualTo(List.of("false", ConfigSource.STATIC_BROKER_CONFIG, ConfigEntry.ConfigType.BOOLEAN, true));
        assertThat(configs(new ConfigResource(ConfigResource.Type.BROKER_LOGGER, "1"))
                        .get("root")
                        .value())
                .isIn("ERROR", "WARN", "INFO");
        ConfigResource topic = newTopic(Map.of());
        assertThat(admin.listConfigResources().all().get()).contains(BROKER, topic);
    }

    private void assertTooLarge(ProducerRecord<String, String> record) {
        assertThatThrownBy(producer().send(record)::get).hasCauseInstanceOf(RecordTooLargeException.class);
    }

    private ConfigResource newTopic(Map<String, String> configs) throws Exception {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic(1, configs));
    }

    private KafkaFuture<Void> alter(ConfigResource resource, OpType operation, String name, String value) {
        return admin.incrementalAlterConfigs(
                        Map.of(resource, List.of(new AlterConfigOp(new ConfigEntry(name, value), operation))))
                .all();
    }
}
