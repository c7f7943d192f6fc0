package io.millrace.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.LongString;
import io.millrace.protocol.aws.AwsClients;
import io.millrace.protocol.stomp.StompClient;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.Connection;
import org.apache.qpid.protonj2.client.exceptions.ClientException;
import org.apache.qpid.protonj2.types.Binary;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;

/** The usual client of each protocol, as a {@link Speaker}. */
final class Speakers {
    private Speakers() {}

    static final class Amqp091 implements Speaker {
        private final Channel channel;

        Amqp091(TestServer server) throws Exception {
            channel = server.connect().createChannel();
            channel.confirmSelect();
        }

        @Override
        public @Nullable Kind sendsTo() {
            return null;
        }

        @Override
        public Kind readsFrom() {
            return Kind.QUEUE;
        }

        @Override
        public void send(String name) throws Exception {
            Map<String, Object> headers = Map.of(
                    "text", TEXT, "integer", INTEGER, "flag", FLAG, "decimal", DECIMAL, "bytes", Speaker.bytes());
            channel.basicPublish(
                    "",
                    name,
                    new AMQP.BasicProperties.Builder()
                            .headers(headers)
                            .messageId(ID)
                            .correlationId(CORRELATION)
                            .contentType(CONTENT_TYPE)
                            .build(),
                    BODY.getBytes(UTF_8));
            channel.waitForConfirmsOrDie();
        }

        @Override
        public Heard receive(String name) throws IOException {
            GetResponse message = channel.basicGet(name, true);
            AMQP.BasicProperties properties = message.getProps();
            Map<String, Object> headers = new HashMap<>(requireNonNullElse(properties.getHeaders(), Map.of()));
            headers.replaceAll((key, value) -> value instanceof LongString ? value.toString() : value);
            return new Heard(
                    new String(message.getBody(), UTF_8),
                    headers,
                    properties.getMessageId(),
                    properties.getCorrelationId(),
                    properties.getContentType());
        }

        @Override
        public void close() throws IOException {
            channel.getConnection().close();
        }
    }

    static final class Amqp10 implements Speaker {
        private final Client client = Client.create();
        private final Connection connection;

        Amqp10(TestServer server) throws ClientException {
            connection = client.connect(TestServer.HOST, server.port());
        }

        @Override
        public @Nullable Kind sendsTo() {
            return null;
        }

        @Override
        public Kind readsFrom() {
            return Kind.QUEUE;
        }

        @Override
        public void send(String name) throws ClientException {
            var message = org.apache.qpid.protonj2.client.Message.create(BODY.getBytes(UTF_8))
                    .property("text", TEXT)
                    .property("integer", INTEGER)
                    .property("flag", FLAG)
                    .property("decimal", DECIMAL)
                    .property("bytes", new Binary(Speaker.bytes()))
                    .messageId(ID)
                    .correlationId(CORRELATION)
                    .contentType(CONTENT_TYPE);
            connection.openSender("/queues/" + name).send(message).awaitAccepted();
        }

        @Override
        public Heard receive(String name) throws ClientException {
            var message = connection
                    .openReceiver("/queues/" + name)
                    .receive(30, TimeUnit.SECONDS)
                    .<byte[]>message();
            Map<String, Object> headers = new HashMap<>();
            message.forEachProperty(
                    (key, value) -> headers.put(key, value instanceof Binary bytes ? bytes.asByteArray() : value));
            return new Heard(
                    new String(message.body(), UTF_8),
                    headers,
                    message.messageId(),
                    message.correlationId(),
                    message.contentType());
        }

        @Override
        public void close() {
            client.close();
        }
    }

    static final class Stomp implements Speaker {
        private final StompClient client;

        Stomp(TestServer server) throws IOException {
            client = StompClient.connect(server.stompPort());
        }

        @Override
        public @Nullable Kind sendsTo() {
            return null;
        }

        @Override
        public Kind readsFrom() {
            return Kind.QUEUE;
        }

        @Override
        public void send(String name) throws IOException {
            client.send(
                    "/amq/queue/" + name,
                    BODY,
                    "text:" + TEXT,
                    "integer:" + INTEGER,
                    "flag:" + FLAG,
                    "decimal:" + DECIMAL,
                    "amqp-message-id:" + ID,
                    "correlation-id:" + CORRELATION,
                    "content-type:" + CONTENT_TYPE);
        }

        @Override
        public Heard receive(String name) throws IOException {
            client.tell("SUBSCRIBE", "id:" + name, "destination:/amq/queue/" + name);
            StompClient.Received message = client.message();
            Map<String, String> headers = message.headers();
            return new Heard(
                    message.text(),
                    headers,
                    headers.get("amqp-message-id"),
                    headers.get("correlation-id"),
                    headers.get("content-type"));
        }

        @Override
        public void close() throws IOException {
            client.close();
        }
    }

    static final class Kafka implements Speaker {
        private final KafkaProducer<String, String> producer;
        private final KafkaConsumer<String, String> consumer;

        Kafka(TestServer server) {
            String address = TestServer.HOST + ":" + server.kafkaPort();
            producer = new KafkaProducer<>(
                    Map.of("bootstrap.servers", address, "linger.ms", 0),
                    new StringSerializer(),
                    new StringSerializer());
            consumer = new KafkaConsumer<>(
                    Map.of(
                            "bootstrap.servers",
                            address,
                            "auto.offset.reset",
                            "earliest",
                            "fetch.max.wait.ms",
                            10,
                            "retry.backoff.ms",
                            5),
                    new StringDeserializer(),
                    new StringDeserializer());
        }

        @Override
        public Kind sendsTo() {
            return Kind.STREAM;
        }

        @Override
        public Kind readsFrom() {
            return Kind.STREAM;
        }

        @Override
        public void send(String name) throws Exception {
            ProducerRecord<String, String> record = new ProducerRecord<>(name, BODY);
            Map.of(
                            "text",
                            TEXT,
                            "integer",
                            INTEGER,
                            "flag",
                            FLAG,
                            "decimal",
                            DECIMAL,
                            "message-id",
                            ID,
                            "correlation-id",
                            CORRELATION,
                            "content-type",
                            CONTENT_TYPE)
                    .forEach((key, value) ->
                            record.headers().add(key, value.toString().getBytes(UTF_8)));
            record.headers().add("bytes", Speaker.bytes());
            producer.send(record).get();
        }

        @Override
        public Heard receive(String name) {
            consumer.assign(List.of(new TopicPartition(name, 0)));
            ConsumerRecord<String, String> record =
                    consumer.poll(Duration.ofSeconds(30)).iterator().next();
            Map<String, Object> headers = new HashMap<>();
            for (Header header : record.headers()) {
                String text = new String(header.value(), UTF_8);
                headers.put(header.key(), Arrays.equals(text.getBytes(UTF_8), header.value()) ? text : header.value());
            }
            return new Heard(record.value(), headers);
        }

        @Override
        public void close() {
            producer.close();
            consumer.close();
        }
    }

    static class Sqs implements Speaker {
        private final SqsClient sqs;

        Sqs(TestServer server) {
            sqs = AwsClients.of(SqsClient.builder(), server);
        }

        static Map<String, MessageAttributeValue> attributes() {
            Map<String, MessageAttributeValue> attributes = new HashMap<>();
            Map.of(
                            "text",
                            TEXT,
                            "integer",
                            INTEGER,
                            "flag",
                            FLAG,
                            "decimal",
                            DECIMAL,
                            "message-id",
                            ID,
                            "correlation-id",
                            CORRELATION,
                            "content-type",
                            CONTENT_TYPE)
                    .forEach((key, value) -> attributes.put(
                            key,
                            MessageAttributeValue.builder()
                                    .dataType(value instanceof Number ? "Number" : "String")
                                    .stringValue(value.toString())
                                    .build()));
            attributes.put(
                    "bytes",
                    MessageAttributeValue.builder()
                            .dataType("Binary")
                            .binaryValue(SdkBytes.fromByteArray(Speaker.bytes()))
                            .build());
            return attributes;
        }

        @Override
        public Kind sendsTo() {
            return Kind.QUEUE;
        }

        @Override
        public Kind readsFrom() {
            return Kind.QUEUE;
        }

        @Override
        public void send(String name) {
            sqs.sendMessage(
                    request -> request.queueUrl(url(name)).messageBody(BODY).messageAttributes(attributes()));
        }

        @Override
        public Heard receive(String name) {
            Message message = sqs.receiveMessage(request -> request.queueUrl(url(name))
                            .messageAttributeNames("All")
                            .waitTimeSeconds(20))
                    .messages()
                    .get(0);
            Map<String, Object> headers = new HashMap<>();
            message.messageAttributes()
                    .forEach((key, value) -> headers.put(
                            key,
                            switch (value.dataType()) {
                                case "Number" -> new BigDecimal(value.stringValue());
                                case "Binary" -> value.binaryValue().asByteArray();
                                default -> value.stringValue();
                            }));
            return new Heard(message.body(), headers);
        }

        @Override
        public void close() {
            sqs.close();
        }

        private String url(String name) {
            return sqs.getQueueUrl(request -> request.queueName(name)).queueUrl();
        }
    }

    /** Its subscribers read with SQS. */
    static final class Sns extends Sqs {
        private final SnsClient sns;

        Sns(TestServer server) {
            super(server);
            sns = AwsClients.of(SnsClient.builder(), server);
        }

        @Override
        public Kind sendsTo() {
            return Kind.EXCHANGE;
        }

        @Override
        public void send(String name) {
            Map<String, software.amazon.awssdk.services.sns.model.MessageAttributeValue> attributes = new HashMap<>();
            attributes()
                    .forEach((key, value) -> attributes.put(
                            key,
                            software.amazon.awssdk.services.sns.model.MessageAttributeValue.builder()
                                    .dataType(value.dataType())
                                    .stringValue(value.stringValue())
                                    .binaryValue(value.binaryValue())
                                    .build()));
            String topic = sns.createTopic(request -> request.name(name)).topicArn();
            sns.publish(request -> request.topicArn(topic).message(BODY).messageAttributes(attributes));
        }

        @Override
        public void close() {
            super.close();
            sns.close();
        }
    }

    /** Its records have data and a key, and nothing else. */
    static final class Kinesis implements Speaker {
        private final KinesisClient kinesis;

        Kinesis(TestServer server) {
            kinesis = AwsClients.of(KinesisClient.builder(), server);
        }

        @Override
        public Kind sendsTo() {
            return Kind.STREAM;
        }

        @Override
        public Kind readsFrom() {
            return Kind.STREAM;
        }

        @Override
        public void send(String name) {
            kinesis.putRecord(
                    request -> request.streamName(name).partitionKey(ID).data(SdkBytes.fromUtf8String(BODY)));
        }

        @Override
        public Heard receive(String name) {
            String iterator = kinesis.getShardIterator(request -> request.streamName(name)
                            .shardId("shardId-000000000000")
                            .shardIteratorType("TRIM_HORIZON"))
                    .shardIterator();
            return new Heard(
                    kinesis.getRecords(request -> request.shardIterator(iterator))
                            .records()
                            .get(0)
                            .data()
                            .asUtf8String(),
                    Map.of());
        }

        @Override
        public void close() {
            kinesis.close();
        }
    }
}
