package io.millrace.protocol.aws.sns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.protocol.aws.AwsClients;
import io.millrace.protocol.aws.AwsFixture;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.MessageAttributeValue;
import software.amazon.awssdk.services.sns.model.SnsException;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;

/** Adds the SDK's client of SNS. An attribute is written as {@code name=value}, with ' for ". */
abstract class SnsFixture extends AwsFixture {
    static final String INVALID = "400 InvalidParameter";
    static final String NOT_FOUND = "404 NotFound";
    static final String RAW = "RawMessageDelivery=true";

    SnsClient sns;

    @AfterAll
    void closeClient() {
        sns.close();
    }

    @Override
    protected void connect() {
        super.connect();
        sns = AwsClients.of(SnsClient.builder(), server);
    }

    /** Returns its ARN. */
    String topic(String... attributes) {
        return createTopic(newName() + (List.of(attributes).contains("FifoTopic=true") ? ".fifo" : ""), attributes);
    }

    String createTopic(String name, String... attributes) {
        return sns.createTopic(request -> request.name(name).attributes(pairs(attributes)))
                .topicArn();
    }

    /** Returns its name. */
    String queue() {
        String name = newName();
        sqs.createQueue(request -> request.queueName(name));
        return name;
    }

    /** Returns the name of a new queue that is subscribed. */
    String subscriber(String topic, String... attributes) {
        String queue = queue();
        subscribe(topic, "sqs", queueArn(queue), attributes);
        return queue;
    }

    String subscribe(String topic, String protocol, String endpoint, String... attributes) {
        return sns.subscribe(request -> request.topicArn(topic)
                        .protocol(protocol)
                        .endpoint(endpoint)
                        .attributes(pairs(attributes))
                        .returnSubscriptionArn(true))
                .subscriptionArn();
    }

    void setOnTopic(String topic, String attribute) {
        pairs(attribute)
                .forEach((name, value) -> sns.setTopicAttributes(
                        request -> request.topicArn(topic).attributeName(name).attributeValue(value)));
    }

    void setOnSubscription(String subscription, String attribute) {
        pairs(attribute)
                .forEach((name, value) -> sns.setSubscriptionAttributes(request -> request.subscriptionArn(subscription)
                        .attributeName(name)
                        .attributeValue(value)));
    }

    Map<String, String> topicAttributes(String topic) {
        return sns.getTopicAttributes(request -> request.topicArn(topic)).attributes();
    }

    Map<String, String> subscriptionAttributes(String subscription) {
        return sns.getSubscriptionAttributes(request -> request.subscriptionArn(subscription))
                .attributes();
    }

    /** Returns its id. */
    String publish(String topic, String message) {
        return sns.publish(request -> request.topicArn(topic).message(message)).messageId();
    }

    List<Message> receive(String queue, int most, int waitSeconds) {
        return sqs.receiveMessage(request -> request.queueUrl(queue)
                        .maxNumberOfMessages(most)
                        .waitTimeSeconds(waitSeconds)
                        .visibilityTimeout(600)
                        .messageAttributeNames("All")
                        .messageSystemAttributeNames(MessageSystemAttributeName.ALL))
                .messages();
    }

    /** Waits for it. */
    Message next(String queue) {
        List<Message> messages = receive(queue, 1, 20);
        assertThat(messages).hasSize(1);
        return messages.get(0);
    }

    List<String> bodies(String queue) {
        return receive(queue, 10, 0).stream().map(Message::body).toList();
    }

    static JsonNode json(String text) {
        return Documents.tryRead(text);
    }

    static String nameOf(String arn) {
        return arn.substring(arn.lastIndexOf(':') + 1);
    }

    static String queueArn(String name) {
        return "arn:aws:sqs:us-east-1:123456789012:" + name;
    }

    static String redriveTo(String queue) {
        return "RedrivePolicy={'deadLetterTargetArn':'" + queueArn(queue) + "'}";
    }

    static MessageAttributeValue typed(String type, String value) {
        return MessageAttributeValue.builder().dataType(type).stringValue(value).build();
    }

    /** The status, the code and the message. */
    static String refusal(Runnable action) {
        SnsException error = catchThrowableOfType(SnsException.class, action::run);
        assertThat(error).as("the refusal").isNotNull();
        return error.statusCode() + " " + error.awsErrorDetails().errorCode() + ": "
                + error.awsErrorDetails().errorMessage();
    }

    private static Map<String, String> pairs(String... attributes) {
        return Arrays.stream(attributes)
                .map(attribute -> attribute.replace('\'', '"').split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }
}
