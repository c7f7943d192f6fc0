package io.millrace.saved;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** A group of each kind, with a member and its progress. */
final class GroupExhibit extends Exhibit {
    GroupExhibit(Clients clients, Layer layer) {
        super(clients, layer);
    }

    private static final List<String> PROTOCOLS = List.of("classic", "consumer");
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Override
    void leave() throws Exception {
        var topic = new NewTopic(named("jobs"), 1, (short) 1)
                .configs(Map.of("cleanup.policy", "compact", "segment.ms", "1"));
        clients.kafka.createTopics(List.of(topic)).all().get();
        var producer = clients.producer(Map.of());
        for (String text : List.of("done", "returned")) {
            producer.send(new ProducerRecord<>(named("jobs"), text, text)).get();
        }
        for (String protocol : PROTOCOLS) {
            var member = clients.consumer(Map.of("group.id", named(protocol), "group.protocol", protocol));
            member.subscribe(List.of(named("jobs")));
            assertThat(member.poll(PATIENCE)).isNotEmpty();
            member.commitSync(Map.of(new TopicPartition(named("jobs"), 0), new OffsetAndMetadata(1, protocol)));
        }

        var earliest =
                new AlterConfigOp(new ConfigEntry("share.auto.offset.reset", "earliest"), AlterConfigOp.OpType.SET);
        var group = new ConfigResource(ConfigResource.Type.GROUP, named("share"));
        clients.kafka
                .incrementalAlterConfigs(Map.of(group, List.of(earliest)))
                .all()
                .get();
        var worker = clients.shareConsumer(named("share"));
        worker.subscribe(List.of(named("jobs")));
        for (ConsumerRecord<String, String> record : worker.poll(PATIENCE)) {
            worker.acknowledge(record, record.offset() == 0 ? AcknowledgeType.ACCEPT : AcknowledgeType.RELEASE);
        }
        worker.commitSync();
    }

    @Override
    void check() throws Exception {
        for (String protocol : PROTOCOLS) {
            assertThat(clients.kafka
                            .listConsumerGroupOffsets(named(protocol))
                            .partitionsToOffsetAndMetadata()
                            .get()
                            .values())
                    .containsExactly(new OffsetAndMetadata(1, protocol));
            assertThat(clients.get("/api/groups/%2F/" + named(protocol)).get("members"))
                    .hasSize(1);
        }
        var worker = clients.shareConsumer(named("share"));
        worker.subscribe(List.of(named("jobs")));
        assertThat(worker.poll(PATIENCE)).singleElement().satisfies(record -> {
            assertThat(record.value()).isEqualTo("returned");
            assertThat(record.deliveryCount()).contains((short) 2);
        });
    }
}
