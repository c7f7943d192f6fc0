package io.millrace.saved;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.rabbitmq.client.Channel;
import io.millrace.protocol.aws.AwsClients;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Real clients of one server. Each stays connected until all are closed, or the server is killed. */
final class Clients implements AutoCloseable {
    private final List<Runnable> closings = new ArrayList<>();
    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    final TestServer server;
    final Channel amqp;
    final Admin kafka;
    final SqsClient sqs;
    final SnsClient sns;

    Clients(TestServer server) throws IOException, TimeoutException {
        this.server = server;
        amqp = server.connect().createChannel();
        amqp.confirmSelect();
        kafka = Admin.create(config(Map.of()));
        sqs = AwsClients.of(SqsClient.builder(), server);
        sns = AwsClients.of(SnsClient.builder(), server);
    }

    KafkaProducer<String, String> producer(Map<String, Object> settings) {
        var producer = new KafkaProducer<>(config(settings), new StringSerializer(), new StringSerializer());
        closings.add(() -> producer.close(Duration.ZERO));
        return producer;
    }

    KafkaConsumer<String, String> consumer(Map<String, Object> settings) {
        Map<String, Object> config = config(settings);
        config.putAll(Map.of("auto.offset.reset", "earliest", "enable.auto.commit", false, "fetch.max.wait.ms", 10));
        var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
        closings.add(consumer::close);
        return consumer;
    }

    KafkaShareConsumer<String, String> shareConsumer(String group) {
        var config =
                config(Map.of("group.id", group, "share.acknowledgement.mode", "explicit", "fetch.max.wait.ms", 10));
        var consumer = new KafkaShareConsumer<>(config, new StringDeserializer(), new StringDeserializer());
        closings.add(consumer::close);
        return consumer;
    }

    JsonNode get(String path) throws IOException, InterruptedException {
        return call("GET", path, "");
    }

    /** It must succeed. Single quotes in the body stand for double ones. */
    JsonNode call(String method, String path, String body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(server.httpUrl() + path))
                .header("authorization", "Basic " + Base64.getEncoder().encodeToString("guest:guest".getBytes(UTF_8)))
                .header("content-type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                .build();
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as("%s: %s", path, response.body()).isBetween(200, 204);
        return new ObjectMapper().readTree(response.body());
    }

    @Override
    public void close() {
        closings.forEach(Runnable::run);
        kafka.close();
        sqs.close();
        sns.close();
    }

    private Map<String, Object> config(Map<String, Object> settings) {
        Map<String, Object> config = new HashMap<>(settings);
        config.put("bootstrap.servers", TestServer.HOST + ":" + server.kafkaPort());
        config.put("retry.backoff.ms", 10);
        return config;
    }
}
