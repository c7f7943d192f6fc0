package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.server.TestServer;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A real server for a class of tests, and Kafka's own clients, which are closed after each test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class KafkaFixture {
    protected static final Duration PATIENCE = Duration.ofSeconds(30);

    private final List<AutoCloseable> clients = new ArrayList<>();
    private int names;
    protected TestServer server;

    /** Each as {@code key=value}. */
    protected String[] settings() {
        return new String[0];
    }

    @BeforeAll
    void startServer(@TempDir Path data) {
        server = new TestServer(data, settings());
    }

    @AfterEach
    protected void closeClients() throws Exception {
        for (AutoCloseable client : clients) {
            client.close();
        }
        clients.clear();
    }

    @AfterAll
    void stopServer() {
        server.close();
    }

    /** A name that no other test has used. */
    protected String fresh(String kind) {
        return kind + "-" + ++names;
    }

    protected KafkaProducer<String, String> producer(String... settings) {
        return closedLater(new KafkaProducer<>(config(settings), new StringSerializer(), new StringSerializer()));
    }

    protected KafkaConsumer<String, String> consumer(String... settings) {
        Map<String, Object> config = config(settings);
        config.putIfAbsent("auto.offset.reset", "earliest");
        config.putIfAbsent("fetch.max.wait.ms", "50");
        return closedLater(new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer()));
    }

    /** One without a group, at the start of a topic's first partition. */
    protected KafkaConsumer<String, String> reader(String topic, String... settings) {
        KafkaConsumer<String, String> consumer = consumer(settings);
        consumer.assign(List.of(new TopicPartition(topic, 0)));
        return consumer;
    }

    protected Admin admin() {
        return closedLater(Admin.create(config()));
    }

    protected Map<String, Object> config(String... settings) {
        Map<String, Object> config = new HashMap<>();
        config.put("bootstrap.servers", TestServer.HOST + ":" + server.kafkaPort());
        config.put("retry.backoff.ms", "10");
        for (String setting : settings) {
            int equals = setting.indexOf('=');
            config.put(setting.substring(0, equals), setting.substring(equals + 1));
        }
        return config;
    }

    /** Sends one request, on a connection of its own. */
    protected AbstractResponse exchange(ApiMessage request, short version) throws IOException {
        return exchange(server.kafkaPort(), request, version);
    }

    protected static AbstractResponse exchange(int port, ApiMessage request, short version) throws IOException {
        RequestHeader header = new RequestHeader(ApiKeys.forId(request.apiKey()), version, "test", 1);
        byte[] bytes = Utils.toArray(RequestUtils.serialize(header.data(), header.headerVersion(), request, version));
        try (Socket socket = new Socket(TestServer.address(), port)) {
            socket.setSoTimeout((int) PATIENCE.toMillis());
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(Integer.BYTES + bytes.length)
                            .putInt(bytes.length)
                            .put(bytes)
                            .array());
            DataInputStream in = new DataInputStream(socket.getInputStream());
            return AbstractResponse.parseResponse(ByteBuffer.wrap(in.readNBytes(in.readInt())), header);
        }
    }

    protected <T extends AutoCloseable> T closedLater(T client) {
        clients.add(client);
        return client;
    }

    /** Polls until it has at least this many. */
    protected static List<ConsumerRecord<String, String>> take(KafkaConsumer<String, String> consumer, int count) {
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (records.size() < count) {
            assertThat(deadline - System.nanoTime())
                    .as("time left, with %d of %d records", records.size(), count)
                    .isPositive();
            consumer.poll(Duration.ofMillis(100)).forEach(records::add);
        }
        return records;
    }

    protected static List<String> values(KafkaConsumer<String, String> consumer, int count) {
        return take(consumer, count).stream().map(ConsumerRecord::value).toList();
    }
}
