package io.millrace.protocol.aws.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.impl.LongStringHelper;
import io.millrace.server.TestServer;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;

class OtherProtocolsTest extends SqsFixture {
    private static final byte[] NOT_TEXT = {0, -1, 7};
    private static final MessageAttributeValue BINARY = MessageAttributeValue.builder()
            .dataType("Binary")
            .binaryValue(SdkBytes.fromByteArray(NOT_TEXT))
            .build();

    @Test
    void fromAmqpToSqs() throws Exception {
        String url = queue();
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .messageId("order-1")
                .contentType("text/plain")
                .correlationId("c")
                .replyTo("r")
                .headers(Map.of("text", "ü", "count", 7, "share", 0.5, "flag", true, "bytes", NOT_TEXT))
                .build();

        publish(nameOf(url), properties, "héllo".getBytes(UTF_8));

        Message message = next(url);
        assertThat(message.body()).isEqualTo("héllo");
        assertThat(message.messageAttributes())
                .isEqualTo(Map.of(
                        "text", typed("String", "ü"),
                        "count", typed("Number", "7"),
                        "share", typed("Number", "0.5"),
                        "flag", typed("String", "true"),
                        "bytes", BINARY,
                        "message-id", typed("String", "order-1"),
                        "content-type", typed("String", "text/plain"),
                        "correlation-id", typed("String", "c"),
                        "reply-to", typed("String", "r")));
        hide(url, message, 0);
        assertThat(next(url).messageId()).isEqualTo(message.messageId());
    }

    @Test
    void fromSqsToAmqp() throws Exception {
        String url = queue();
        String id = sqs.sendMessage(request -> request.queueUrl(url)
                        .messageBody("héllo")
                        .messageGroupId("g")
                        .messageAttributes(Map.of(
                                "text", typed("String", "ü"),
                                "count", typed("Number", "7"),
                                "price", typed("Number", "1.50"),
                                "bytes", BINARY,
                                "content-type", typed("String", "text/plain"))))
                .messageId();
        Channel channel = amqp();
        channel.queueDeclare(nameOf(url), true, false, false, null);

        GetResponse message = channel.basicGet(nameOf(url), false);

        assertThat(message.getBody()).asString(UTF_8).isEqualTo("héllo");
        assertThat(message.getProps().getMessageId()).isEqualTo(id);
        assertThat(message.getProps().getContentType()).isEqualTo("text/plain");
        assertThat(message.getProps().getHeaders())
                .containsEntry("text", LongStringHelper.asLongString("ü"))
                .containsEntry("count", 7L)
                .containsEntry("price", LongStringHelper.asLongString("1.50"))
                .containsEntry("bytes", NOT_TEXT)
                .containsEntry("x-group-id", LongStringHelper.asLongString("g"));
        assertThat(counts(url)).containsExactly(0, 1, 0);
    }

    @Test
    void fromKafkaToSqs() throws Exception {
        String topic = newName();
        try (var producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", TestServer.HOST + ":" + server.kafkaPort()),
                new StringSerializer(),
                new StringSerializer())) {
            ProducerRecord<String, String> record = new ProducerRecord<>(topic, "key", "héllo");
            record.headers().add("text", "ü".getBytes(UTF_8)).add("bytes", NOT_TEXT);
            producer.send(record).get();
        }
        String url = declare(newName(), Map.of("x-source-stream", topic, "x-stream-offset", "first"));
        assertThat(counts(url)).containsExactly(1, 0, 0);

        Message message = next(url);
        delete(url, message);

        assertThat(message.body()).isEqualTo("héllo");
        assertThat(message.messageAttributes())
                .isEqualTo(Map.of(
                        "text", typed("String", "ü"),
                        "bytes", BINARY,
                        "x-key", typed("String", "key"),
                        "x-stream-partition", typed("Number", "0"),
                        "x-stream-offset", typed("Number", "0")));
        assertThat(counts(url)).containsExactly(0, 0, 0);
        assertThat(refusal(() -> create(topic))).isEqualTo("400 QueueAlreadyExists");
    }

    @Test
    void aBodyThatIsNotTextComesInBase64AndSaysSoUnasked() throws Exception {
        String url = queue();
        publish(nameOf(url), null, NOT_TEXT);

        Message message =
                sqs.receiveMessage(request -> request.queueUrl(url)).messages().get(0);

        assertThat(message.body()).isBase64().asBase64Decoded().isEqualTo(NOT_TEXT);
        assertThat(message.messageAttributes()).isEqualTo(Map.of("x-body-encoding", typed("String", "base64")));
    }

    @Test
    void aQueueOfAnyNameHasAUrlAndObeysItsArguments() throws Exception {
        String url = declare(
                "a/b c+ü.x", Map.of("x-max-length", 1, "x-overflow", "reject-publish", "x-message-ttl", 90_000));

        send(url, "fits");

        assertThat(refusal(() -> send(url, "too many"))).isEqualTo("403 OverLimit");
        assertThat(attributes(url)).containsEntry("MessageRetentionPeriod", "90");
        assertThat(bodies(url)).containsExactly("fits");
    }

    @Test
    void aFifoQueueKeepsItsPromisesToAmqpPublishers() throws Exception {
        String url = fifo();
        for (String id : List.of("1", "1", "2")) {
            var headers = Map.<String, Object>of("x-group-id", "g", "x-dedup-id", id);
            publish(
                    nameOf(url),
                    new AMQP.BasicProperties.Builder().headers(headers).build(),
                    id.getBytes(UTF_8));
        }

        assertThat(next(url).attributesAsStrings())
                .containsEntry("MessageGroupId", "g")
                .containsEntry("MessageDeduplicationId", "1");
        assertThat(bodies(url)).isEmpty();
        assertThat(counts(url)).containsExactly(1, 1, 0);
    }

    @Test
    void aQueueThatIsKeptForOneConsumerIsNotReceivedFrom() throws Exception {
        String single = declare(newName(), Map.of("x-single-active-consumer", true));
        String held = queue();
        amqp().basicConsume(nameOf(held), true, "", false, true, null, (tag, message) -> {}, tag -> {});
        String owned = amqp().queueDeclare().getQueue();

        assertThat(refusal(() -> bodies(single))).isEqualTo("400 AWS.SimpleQueueService.UnsupportedOperation");
        assertThat(refusal(() -> bodies(held))).isEqualTo("400 AWS.SimpleQueueService.UnsupportedOperation");
        assertThat(refusal(() -> bodies(owned))).isEqualTo(NO_QUEUE);
    }

    private String declare(String name, Map<String, Object> arguments) throws Exception {
        amqp().queueDeclare(name, true, false, false, arguments);
        return sqs.getQueueUrl(request -> request.queueName(name)).queueUrl();
    }

    private void publish(String queue, AMQP.BasicProperties properties, byte[] body) throws Exception {
        Channel channel = amqp();
        channel.basicPublish("", queue, properties, body);
        channel.waitForConfirmsOrDie(30_000);
    }
}
