package io.millrace.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.AppInfoParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MillraceTest {
    @ParameterizedTest
    @ValueSource(strings = {"lz4", "snappy", "zstd"})
    void theApplicationKeepsItsOwnKafkaClientAndCompressors(String compression) throws Exception {
        assertThat(AppInfoParser.getVersion()).isEqualTo("2.8.2");
        try (Millrace broker = Millrace.start()) {
            String servers = broker.kafkaBootstrapServers();
            try (var producer = new KafkaProducer<>(
                            Map.of("bootstrap.servers", servers, "compression.type", compression),
                            new StringSerializer(),
                            new StringSerializer());
                    var consumer = new KafkaConsumer<>(
                            Map.of("bootstrap.servers", servers, "auto.offset.reset", "earliest"),
                            new StringDeserializer(),
                            new StringDeserializer())) {
                producer.send(new ProducerRecord<>("orders", "first")).get();
                consumer.assign(List.of(new TopicPartition("orders", 0)));

                assertThat(consumer.poll(Duration.ofSeconds(30)))
                        .extracting(ConsumerRecord::value)
                        .containsExactly("first");
            }
        }
    }

    @Test
    void aDayPassesAtOnce() throws Exception {
        try (Millrace broker = Millrace.start();
                Connection connection = connect(broker)) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("reminders", true, false, false, Map.of());
            Instant start = broker.now();
            send(
                    channel,
                    "reminders",
                    Map.of("x-deliver-after", Duration.ofDays(1).toMillis()));

            broker.advanceClock(Duration.ofHours(23));
            assertThat(channel.basicGet("reminders", true)).isNull();

            broker.advanceClock(Duration.ofHours(1));
            assertThat(channel.basicGet("reminders", true)).isNotNull();
            assertThat(broker.now()).isAfterOrEqualTo(start.plus(Duration.ofDays(1)));
        }
    }

    @Test
    void aTimerThatAnotherSetsRunsInTheSameMove() throws Exception {
        try (Millrace broker = Millrace.start();
                Connection connection = connect(broker)) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("first", true, false, false, expiringAfterAnHourInto("second"));
            channel.queueDeclare("second", true, false, false, expiringAfterAnHourInto("third"));
            channel.queueDeclare("third", true, false, false, Map.of());
            send(channel, "first", Map.of());

            broker.advanceClock(Duration.ofMinutes(121));

            assertThat(channel.messageCount("third")).isEqualTo(1);
        }
    }

    @Test
    void anSqsMessageIsStampedAndHiddenByTheMovedClock() throws Exception {
        try (Millrace broker = Millrace.start()) {
            broker.advanceClock(Duration.ofDays(30));
            Instant start = broker.now();
            String url = sqs(broker, "CreateQueue", Map.of("QueueName", "jobs"))
                    .get("QueueUrl")
                    .asText();
            sqs(broker, "SendMessage", Map.of("QueueUrl", url, "MessageBody", "job"));
            var receive = Map.of("QueueUrl", url, "VisibilityTimeout", 3_600, "AttributeNames", List.of("All"));

            JsonNode sent = sqs(broker, "ReceiveMessage", receive).at("/Messages/0/Attributes/SentTimestamp");
            assertThat(sent.asLong()).isGreaterThanOrEqualTo(start.toEpochMilli());
            assertThat(sqs(broker, "ReceiveMessage", receive).path("Messages")).isEmpty();

            broker.advanceClock(Duration.ofHours(1));
            assertThat(sqs(broker, "ReceiveMessage", receive).path("Messages")).hasSize(1);
        }
    }

    @Test
    void aGivenFolderKeepsItsMessagesForOneBrokerAtATime(@TempDir Path data) throws Exception {
        try (Millrace broker = Millrace.start(data);
                Connection connection = connect(broker)) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("orders", true, false, false, Map.of());
            send(channel, "orders", Map.of());

            assertThatThrownBy(() -> Millrace.start(data)).hasMessageContaining("in use by another Millrace server");
        }
        try (Millrace broker = Millrace.start(data);
                Connection connection = connect(broker)) {
            assertThat(connection.createChannel().messageCount("orders")).isEqualTo(1);
        }
    }

    @Test
    void theAmqpUriCarriesTheLogin() throws Exception {
        try (Millrace broker = Millrace.start(Map.of("admin.user", "ann", "admin.password", "a b+c@d:e/f"));
                Connection connection = connect(broker)) {
            assertThat(connection.isOpen()).isTrue();
        }
    }

    @Test
    void aMistakeIsNamed() {
        assertThatThrownBy(() -> Millrace.start(Map.of("kafka.enabeld", "false")))
                .hasMessageContaining("did you mean 'kafka.enabled'");

        Millrace broker = Millrace.start(Map.of("kafka.enabled", "false"));
        try (broker) {
            assertThatThrownBy(broker::kafkaBootstrapServers).hasMessageContaining("switch kafka off");
            assertThatThrownBy(() -> broker.advanceClock(Duration.ofSeconds(-1)))
                    .hasMessageContaining("only forward");
        }
        broker.close();
        assertThatThrownBy(() -> broker.advanceClock(Duration.ofSeconds(1))).hasMessage("the broker has stopped");
    }

    static Connection connect(Millrace broker) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(broker.amqpUri());
        return factory.newConnection();
    }

    static void send(Channel channel, String queue, Map<String, Object> headers) throws Exception {
        channel.confirmSelect();
        channel.basicPublish(
                "", queue, new AMQP.BasicProperties.Builder().headers(headers).build(), "hello".getBytes(UTF_8));
        channel.waitForConfirmsOrDie();
    }

    private static Map<String, Object> expiringAfterAnHourInto(String queue) {
        return Map.of("x-message-ttl", 3_600_000, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", queue);
    }

    private static JsonNode sqs(Millrace broker, String action, Map<String, ?> input) throws Exception {
        ObjectMapper json = new ObjectMapper();
        HttpRequest request = HttpRequest.newBuilder(broker.awsEndpoint())
                .version(HttpClient.Version.HTTP_1_1)
                .header("Content-Type", "application/x-amz-json-1.0")
                .header("X-Amz-Target", "AmazonSQS." + action)
                .POST(HttpRequest.BodyPublishers.ofString(json.writeValueAsString(input)))
                .build();
        var response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return json.readTree(response.body());
    }
}
