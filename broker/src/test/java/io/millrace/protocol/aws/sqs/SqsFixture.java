package io.millrace.protocol.aws.sqs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import io.millrace.protocol.aws.AwsFixture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.SqsException;

/** Short ways to make queues, and to send and receive. */
abstract class SqsFixture extends AwsFixture {
    static final String NO_QUEUE = "400 AWS.SimpleQueueService.NonExistentQueue";
    static final String INVALID_VALUE = "400 InvalidParameterValue";

    /** Returns its URL. Each attribute is written as {@code name=value}. */
    String queue(String... attributes) {
        return create(newName(), attributes);
    }

    String fifo(String... attributes) {
        List<String> all = new ArrayList<>(List.of(attributes));
        all.add("FifoQueue=true");
        return create(newName() + ".fifo", all.toArray(String[]::new));
    }

    String create(String name, String... attributes) {
        return sqs.createQueue(request -> request.queueName(name).attributesWithStrings(pairs(attributes)))
                .queueUrl();
    }

    void set(String url, String... attributes) {
        sqs.setQueueAttributes(request -> request.queueUrl(url).attributesWithStrings(pairs(attributes)));
    }

    Map<String, String> attributes(String url) {
        return sqs.getQueueAttributes(request -> request.queueUrl(url).attributeNames(QueueAttributeName.ALL))
                .attributesAsStrings();
    }

    /** Those that wait, are out, and are delayed. */
    List<Integer> counts(String url) {
        Map<String, String> all = attributes(url);
        return List.of("", "NotVisible", "Delayed").stream()
                .map(kind -> Integer.valueOf(all.get("ApproximateNumberOfMessages" + kind)))
                .toList();
    }

    void send(String url, String... bodies) {
        for (String body : bodies) {
            sqs.sendMessage(request -> request.queueUrl(url).messageBody(body));
        }
    }

    /** Each is its own deduplication id, and its first letter is its group. */
    void sendInGroups(String url, String... bodies) {
        for (String body : bodies) {
            sqs.sendMessage(request -> request.queueUrl(url)
                    .messageBody(body)
                    .messageGroupId(body.substring(0, 1))
                    .messageDeduplicationId(body));
        }
    }

    List<Message> receive(String url, int most, int waitSeconds) {
        return sqs.receiveMessage(request -> request.queueUrl(url)
                        .maxNumberOfMessages(most)
                        .waitTimeSeconds(waitSeconds)
                        .messageAttributeNames("All")
                        .messageSystemAttributeNames(MessageSystemAttributeName.ALL))
                .messages();
    }

    /** Waits for it. */
    Message next(String url) {
        List<Message> messages = receive(url, 1, 20);
        assertThat(messages).hasSize(1);
        return messages.get(0);
    }

    List<String> bodies(String url) {
        return receive(url, 10, 0).stream().map(Message::body).toList();
    }

    void delete(String url, Message message) {
        sqs.deleteMessage(request -> request.queueUrl(url).receiptHandle(message.receiptHandle()));
    }

    void hide(String url, Message message, int seconds) {
        sqs.changeMessageVisibility(request ->
                request.queueUrl(url).receiptHandle(message.receiptHandle()).visibilityTimeout(seconds));
    }

    /** Waits until this many long polls wait on a queue. */
    void awaitPolls(String url, int count) throws Exception {
        Channel channel = amqp();
        eventually(() -> channel.consumerCount(nameOf(url)) == count);
    }

    static String nameOf(String url) {
        return url.substring(url.lastIndexOf('/') + 1);
    }

    static String arnOf(String url) {
        return "arn:aws:sqs:us-east-1:123456789012:" + nameOf(url);
    }

    static String redriveTo(String url, int maxReceiveCount) {
        return "RedrivePolicy={\"deadLetterTargetArn\":\"" + arnOf(url) + "\",\"maxReceiveCount\":" + maxReceiveCount
                + "}";
    }

    static MessageAttributeValue typed(String type, String value) {
        return MessageAttributeValue.builder().dataType(type).stringValue(value).build();
    }

    /** The status and the code. */
    static String refusal(Runnable action) {
        SqsException error = catchThrowableOfType(SqsException.class, action::run);
        assertThat(error).as("the refusal").isNotNull();
        return error.statusCode() + " " + error.awsErrorDetails().errorCode();
    }

    static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .pollInSameThread()
                .until(condition);
    }

    private static Map<String, String> pairs(String... attributes) {
        return Arrays.stream(attributes)
                .map(attribute -> attribute.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }
}
