package io.millrace.faults;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A topic with an idempotent producer and a consumer group. */
final class KafkaLane implements Lane {
    private static final String TOPIC = "soak-kafka";

    @Override
    public Sender sender(Member node) {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", Ports.HOST + ":" + node.kafkaPort(), "max.block.ms", 10_000);
        var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        return new Sender() {
            @Override
            public void send(List<String> texts) throws Exception {
                for (Future<?> answer : texts.stream()
                        .map(text -> producer.send(new ProducerRecord<>(TOPIC, text, text)))
                        .toList()) {
                    answer.get();
                }
            }

            @Override
            public void close() {
                producer.close(Duration.ofSeconds(5));
            }
        };
    }

    @Override
    public Receiver receiver(Member node) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                Ports.HOST + ":" + node.kafkaPort(),
                "group.id",
                "soak",
                "auto.offset.reset",
                "earliest",
                "enable.auto.commit",
                false,
                "heartbeat.interval.ms",
                500,
                "session.timeout.ms",
                10_000,
                "max.poll.records",
                10);
        var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
        consumer.subscribe(List.of(TOPIC));
        return new Receiver() {
            @Override
            public void receive(Consumer<String> reader) {
                var records = consumer.poll(Duration.ofSeconds(1));
                records.forEach(received -> reader.accept(received.value()));
                if (!records.isEmpty()) {
                    consumer.commitSync(Duration.ofSeconds(10));
                }
            }

            @Override
            public void close() {
                consumer.close();
            }
        };
    }
}
