package io.millrace.protocol.aws.sns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sns.model.MessageAttributeValue;
import software.amazon.awssdk.services.sns.model.PublishBatchRequestEntry;
import software.amazon.awssdk.services.sns.model.PublishBatchResponse;
import software.amazon.awssdk.services.sns.model.PublishBatchResultEntry;
import software.amazon.awssdk.services.sns.model.PublishResponse;
import software.amazon.awssdk.services.sqs.model.Message;

class DeliveryTest extends SnsFixture {
    @Test
    void aQueueGetsAnEnvelopeOrTheMessageItself() {
        String topic = topic();
        String enveloped = queue();
        String subscription = subscribe(topic, "sqs", queueArn(enveloped));
        String raw = subscriber(topic, RAW);
        String text = "\"<é😀>\"\r\n";
        MessageAttributeValue bytes = MessageAttributeValue.builder()
                .dataType("Binary")
                .binaryValue(SdkBytes.fromByteArray(new byte[] {0, -1}))
                .build();

        String id = sns.publish(request -> request.topicArn(topic)
                        .message(text)
                        .subject("news")
                        .messageAttributes(Map.of("n", typed("Number", "7"), "b", bytes)))
                .messageId();

        JsonNode envelope = json(next(enveloped).body());
        assertThat(Stream.of(
                                "/Type",
                                "/MessageId",
                                "/TopicArn",
                                "/Subject",
                                "/Message",
                                "/MessageAttributes/n/Value",
                                "/MessageAttributes/b/Value")
                        .map(path -> envelope.at(path).asText()))
                .containsExactly("Notification", id, topic, "news", text, "7", "AP8=");
        assertThat(envelope.path("UnsubscribeURL").asText()).endsWith(subscription);
        assertThat(envelope.path("Timestamp").asText()).matches("[0-9-]{10}T[0-9:]{8}\\.[0-9]{3}Z");
        Message plain = next(raw);
        assertThat(plain.body()).isEqualTo(text);
        assertThat(plain.messageAttributes().get("b").binaryValue()).isEqualTo(bytes.binaryValue());
    }

    @Test
    void manyLargeEnvelopesAreOneAndTheLimitOnSizeCountsAttributes() {
        String topic = topic();
        List<String> queues = Stream.generate(() -> subscriber(topic)).limit(5).toList();
        String largest = "x".repeat(256 << 10);

        publish(topic, largest);

        assertThat(queues.stream()
                        .map(queue -> next(queue).body())
                        .distinct()
                        .map(body -> json(body).path("Message").asText()))
                .containsExactly(largest);
        assertThat(refusal(() -> sns.publish(request ->
                        request.topicArn(topic).message(largest).messageAttributes(Map.of("a", typed("String", "b"))))))
                .isEqualTo(INVALID + ": Invalid parameter: Message too long");
        setOnTopic(topic, "MaximumMessageSize=300000");
        assertThat(publish(topic, largest + "x")).isNotEmpty();
    }

    @Test
    void filtersChooseByAttributeOrByBodyFromTheNextMessageOn() {
        String topic = topic();
        String cheap = queue();
        String subscription =
                subscribe(topic, "sqs", queueArn(cheap), RAW, "FilterPolicy={'price':[{'numeric':['<',10]}]}");
        String red =
                subscriber(topic, RAW, "FilterPolicyScope=MessageBody", "FilterPolicy={'item':{'colour':['red']}}");
        String redItem = "{\"item\":{\"colour\":\"red\"}}";

        sns.publish(request ->
                request.topicArn(topic).message("not JSON").messageAttributes(Map.of("price", typed("Number", "9.5"))));
        sns.publish(request ->
                request.topicArn(topic).message(redItem).messageAttributes(Map.of("price", typed("Number", "10"))));
        setOnSubscription(subscription, "FilterPolicy={}");
        publish(topic, "anything");

        assertThat(bodies(cheap)).containsExactly("not JSON", "anything");
        assertThat(bodies(red)).containsExactly(redItem);
        assertThat(refusal(() -> setOnSubscription(subscription, "FilterPolicy={'a':{'b':[1]}}")))
                .contains("does not support nested");
    }

    @Test
    void aStructuredMessageHasATextForEachProtocol() throws Exception {
        String topic = topic();
        String subscribed = subscriber(topic, RAW);
        String bound = queue();
        amqp().queueBind(bound, nameOf(topic), "");

        sns.publish(request -> request.topicArn(topic)
                .messageStructure("json")
                .message("{\"default\":\"usual\",\"sqs\":\"special\"}"));

        assertThat(bodies(subscribed)).containsExactly("special");
        assertThat(bodies(bound)).containsExactly("usual");
    }

    @Test
    void aBadEntryFailsAloneAndABadBatchWhole() {
        String topic = topic();
        String queue = subscriber(topic, RAW);

        PublishBatchResponse response = batch(
                topic,
                entry("a", "1"),
                entry("b", "2").toBuilder().subject("two\nlines").build(),
                entry("c", "3"));

        assertThat(response.successful())
                .extracting(PublishBatchResultEntry::id)
                .containsExactly("a", "c");
        assertThat(response.failed())
                .singleElement()
                .matches(failure -> failure.id().equals("b") && failure.senderFault());
        String half = "x".repeat(128 << 10);
        assertThat(refusal(() -> batch(topic, entry("a", half), entry("b", half + "x"))))
                .startsWith("400 BatchRequestTooLong");
        assertThat(refusal(() -> batch(topic, entry("a", "1"), entry("a", "2"))))
                .startsWith("400 BatchEntryIdsNotDistinct");
        assertThat(refusal(() -> batch(topic, entry("a b", "1")))).startsWith("400 InvalidBatchEntryId");
        assertThat(refusal(() -> batch(topic))).startsWith("400 EmptyBatchRequest");
        assertThat(bodies(queue)).containsExactly("1", "3");
    }

    @Test
    void aFifoTopicNumbersItsMessagesAndDropsRepeatsEvenForAStandardQueue() {
        String topic = topic("FifoTopic=true", "ContentBasedDeduplication=true");
        String standard = subscriber(topic, RAW);
        String fifo = newName() + ".fifo";
        sqs.createQueue(request -> request.queueName(fifo).attributesWithStrings(Map.of("FifoQueue", "true")));
        subscribe(topic, "sqs", queueArn(fifo));

        List<PublishResponse> sent = Stream.of("a", "b", "a")
                .map(text -> publishInGroup(topic, text, "one"))
                .toList();

        assertThat(sent.get(2)).matches(repeat -> repeat.equalsBySdkFields(sent.get(0)));
        assertThat(sent.get(1).sequenceNumber()).isGreaterThan(sent.get(0).sequenceNumber());
        assertThat(bodies(standard)).containsExactly("a", "b");
        List<Message> received = receive(fifo, 10, 0);
        assertThat(received.stream()
                        .map(message ->
                                json(message.body()).path("SequenceNumber").asText()))
                .containsExactly(sent.get(0).sequenceNumber(), sent.get(1).sequenceNumber());
        assertThat(received.get(0).attributesAsStrings()).containsEntry("MessageGroupId", "one");
        assertThat(refusal(() -> publish(topic, "c"))).contains("MessageGroupId parameter is required");
    }

    @Test
    void repeatsCanBeSoughtWithinEachGroup() {
        String topic = topic("FifoTopic=true", "ContentBasedDeduplication=true", "FifoThroughputScope=MessageGroup");
        String queue = subscriber(topic, RAW);

        Stream.of("one", "two", "one").forEach(group -> publishInGroup(topic, "same", group));

        assertThat(bodies(queue)).hasSize(2);
    }

    @Test
    void aFullQueueKeepsAMessageFromAllUnlessItHasADeadLetterQueue() throws Exception {
        String topic = topic();
        String roomy = subscriber(topic, RAW);
        String small = newName();
        amqp().queueDeclare(small, true, false, false, Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
        String subscription = subscribe(topic, "sqs", queueArn(small), RAW);
        String dead = queue();
        publish(topic, "first");

        assertThat(refusal(() -> publish(topic, "refused")))
                .startsWith("429 Throttled")
                .contains(small);
        setOnSubscription(subscription, redriveTo(dead));
        publish(topic, "no room");
        sqs.deleteQueue(request -> request.queueUrl(small));
        publish(topic, "no queue");

        assertThat(bodies(roomy)).containsExactly("first", "no room", "no queue");
        assertThat(bodies(dead)).containsExactly("no room", "no queue");
    }

    @Test
    void aTopicIsAnExchangeInBothDirections() throws Exception {
        String topic = topic();
        Channel channel = amqp();
        channel.exchangeDeclare(nameOf(topic), "fanout", true);
        String bound = channel.queueDeclare().getQueue();
        channel.queueBind(bound, nameOf(topic), "");
        String filtered = subscriber(topic, "FilterPolicy={'kind':['wanted']}");
        String raw = subscriber(topic, RAW);

        for (String kind : List.of("other", "wanted")) {
            channel.basicPublish(
                    nameOf(topic),
                    "",
                    new AMQP.BasicProperties.Builder()
                            .headers(Map.of("kind", kind))
                            .build(),
                    kind.getBytes(UTF_8));
        }
        assertThat(channel.waitForConfirms()).isTrue();

        assertThat(json(next(filtered).body()).path("Message").asText()).isEqualTo("wanted");
        assertThat(bodies(raw)).containsExactly("other", "wanted");
        assertThat(channel.queuePurge(bound).getMessageCount()).isEqualTo(2);

        sns.publish(request ->
                request.topicArn(topic).message("from SNS").messageAttributes(Map.of("n", typed("Number", "7"))));
        GetResponse got = channel.basicGet(bound, true);
        assertThat(new String(got.getBody(), UTF_8)).isEqualTo("from SNS");
        assertThat(got.getProps().getHeaders()).containsEntry("n", 7L);
        assertThat(bodies(raw)).containsExactly("from SNS");
    }

    @Test
    void aDeadLetterDoesNotComeBackThroughItsQueuesOwnTopic() throws Exception {
        String topic = topic();
        String looping = newName();
        amqp().queueDeclare(
                        looping,
                        true,
                        false,
                        false,
                        Map.of("x-max-length", 0, "x-dead-letter-exchange", nameOf(topic)));
        subscribe(topic, "sqs", queueArn(looping));
        String witness = subscriber(topic, RAW);

        for (String text : List.of("first", "second")) {
            publish(topic, text);
            assertThat(next(witness).body()).isEqualTo(text);
            assertThat(json(next(witness).body()).path("Message").asText()).isEqualTo(text);
        }
    }

    private PublishResponse publishInGroup(String topic, String text, String group) {
        return sns.publish(request -> request.topicArn(topic).message(text).messageGroupId(group));
    }

    private PublishBatchResponse batch(String topic, PublishBatchRequestEntry... entries) {
        return sns.publishBatch(request -> request.topicArn(topic).publishBatchRequestEntries(entries));
    }

    private static PublishBatchRequestEntry entry(String id, String message) {
        return PublishBatchRequestEntry.builder().id(id).message(message).build();
    }
}
