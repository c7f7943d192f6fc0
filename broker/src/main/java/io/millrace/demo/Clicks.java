package io.millrace.demo;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A Kafka topic of page views, with one group that keeps up and one that falls behind. */
record Clicks(InetSocketAddress kafka, Crew crew) {
    private static final String TOPIC = "clicks";
    private static final int HEAD_START = 2_000;
    private static final double PER_SECOND = 25;
    private static final List<String> PAGES = List.of("/", "/search", "/teapots", "/kettles", "/basket", "/checkout");

    void start() {
        crew.start("web site", () -> {
            createTopic();
            crew.start("recommendations", () -> read("recommendations", 2));
            crew.start("analytics", () -> read("analytics", 45));
            write();
        });
    }

    private void createTopic() throws IOException, InterruptedException {
        try (Admin admin = Admin.create(settings("setup"))) {
            NewTopic topic = new NewTopic(TOPIC, 3, (short) 1).configs(Map.of("retention.ms", "3600000"));
            admin.createTopics(List.of(topic)).all().get();
        } catch (ExecutionException e) {
            throw new IOException(e);
        }
    }

    private void write() throws InterruptedException {
        var producer = new KafkaProducer<>(settings("web-site"), new StringSerializer(), new StringSerializer());
        try {
            for (long count = 0; ; count++) {
                String customer = Crew.anyOf(Shop.CUSTOMERS);
                String view = "{\"customer\":\"%s\",\"page\":\"%s\"}".formatted(customer, Crew.anyOf(PAGES));
                var unused = producer.send(new ProducerRecord<>(TOPIC, customer, view));
                if (count >= HEAD_START) {
                    Crew.awaitArrival(PER_SECOND);
                }
            }
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    private void read(String group, long millisForEach) throws InterruptedException {
        Map<String, Object> settings = settings(group);
        settings.putAll(Map.of(
                "group.id",
                group,
                "auto.offset.reset",
                "earliest",
                "auto.commit.interval.ms",
                1_000,
                "max.poll.records",
                20));
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of(TOPIC));
            try {
                while (true) {
                    Crew.work(
                            millisForEach * consumer.poll(Duration.ofSeconds(1)).count());
                }
            } catch (InterruptException ended) {
                // Kafka has set the flag again, with which closing would fail and log that.
                Thread.interrupted();
            }
        }
    }

    private Map<String, Object> settings(String client) {
        return new HashMap<>(Map.of("bootstrap.servers", NetUtil.toSocketAddressString(kafka), "client.id", client));
    }
}
