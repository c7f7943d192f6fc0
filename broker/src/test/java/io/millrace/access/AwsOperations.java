package io.millrace.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.ShardIteratorType;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** The rows of the AWS port. */
final class AwsOperations {
    private static final Operation.Protocol SQS = new Operation.Protocol("SQS", "refused for user.*Status Code: 403");
    private static final Operation.Protocol SNS = new Operation.Protocol("SNS", "refused for user.*Status Code: 403");
    private static final Operation.Protocol KINESIS = new Operation.Protocol("Kinesis", "AccessDeniedException");

    private AwsOperations() {}

    static List<Operation> ofSqs() {
        SendMessageBatchRequestEntry entry =
                SendMessageBatchRequestEntry.builder().id("1").messageBody("x").build();
        return List.of(
                sqs("CreateQueue", "configure new", (sqs, at) -> sqs.createQueue(r -> r.queueName(at.name("new")))),
                sqs(
                        "CreateQueue with dead letters",
                        "configure new, read new, write spare",
                        (sqs, at) -> sqs.createQueue(r -> r.queueName(at.name("new"))
                                .attributesWithStrings(Map.of(
                                        "RedrivePolicy",
                                        "{\"maxReceiveCount\":1,\"deadLetterTargetArn\":\"" + at.arn("sqs", "spare")
                                                + "\"}")))),
                sqs("DeleteQueue", "configure queue", (sqs, at) -> sqs.deleteQueue(r -> r.queueUrl(at.url("queue")))),
                sqs(
                        "SetQueueAttributes",
                        "configure queue",
                        (sqs, at) -> sqs.setQueueAttributes(
                                r -> r.queueUrl(at.url("queue")).attributesWithStrings(Map.of("DelaySeconds", "1")))),
                sqs(
                        "TagQueue",
                        "configure queue",
                        (sqs, at) ->
                                sqs.tagQueue(r -> r.queueUrl(at.url("queue")).tags(Map.of("a", "b")))),
                sqs("PurgeQueue", "read queue", (sqs, at) -> sqs.purgeQueue(r -> r.queueUrl(at.url("queue")))),
                sqs(
                        "SendMessage",
                        "write queue",
                        (sqs, at) ->
                                sqs.sendMessage(r -> r.queueUrl(at.url("queue")).messageBody("x"))),
                sqs(
                        "SendMessageBatch",
                        "write queue",
                        (sqs, at) -> sqs.sendMessageBatch(
                                r -> r.queueUrl(at.url("queue")).entries(entry))),
                sqs(
                        "ReceiveMessage",
                        "read queue",
                        (sqs, at) -> assertThat(sqs.receiveMessage(r -> r.queueUrl(at.url("queue")))
                                        .messages())
                                .hasSize(1)));
    }

    static List<Operation> ofSns() {
        return List.of(
                sns("CreateTopic", "configure new", (sns, at) -> sns.createTopic(r -> r.name(at.name("new")))),
                sns(
                        "DeleteTopic",
                        "configure topic",
                        (sns, at) -> sns.deleteTopic(r -> r.topicArn(at.arn("sns", "topic")))),
                sns(
                        "SetTopicAttributes",
                        "configure topic",
                        (sns, at) -> sns.setTopicAttributes(r -> r.topicArn(at.arn("sns", "topic"))
                                .attributeName("DisplayName")
                                .attributeValue("x"))),
                sns(
                        "Subscribe",
                        "read topic, write spare",
                        (sns, at) -> sns.subscribe(r -> r.topicArn(at.arn("sns", "topic"))
                                .protocol("sqs")
                                .endpoint(at.arn("sqs", "spare")))),
                sns(
                        "Unsubscribe",
                        "read topic, write queue",
                        (sns, at) -> sns.unsubscribe(r -> r.subscriptionArn(subscription(at)))),
                sns(
                        "SetSubscriptionAttributes",
                        "read topic, write queue",
                        (sns, at) -> sns.setSubscriptionAttributes(r -> r.subscriptionArn(subscription(at))
                                .attributeName("RawMessageDelivery")
                                .attributeValue("true"))),
                sns(
                        "Publish",
                        "write topic",
                        (sns, at) -> sns.publish(
                                r -> r.topicArn(at.arn("sns", "topic")).message("x"))));
    }

    static List<Operation> ofKinesis() {
        SdkBytes data = SdkBytes.fromUtf8String("x");
        return List.of(
                kinesis(
                        "CreateStream",
                        "configure new",
                        (k, at) ->
                                k.createStream(r -> r.streamName(at.name("new")).shardCount(1))),
                kinesis(
                        "DeleteStream",
                        "configure stream",
                        (k, at) -> k.deleteStream(r -> r.streamName(at.name("stream")))),
                kinesis(
                        "AddTagsToStream",
                        "configure stream",
                        (k, at) -> k.addTagsToStream(
                                r -> r.streamName(at.name("stream")).tags(Map.of("a", "b")))),
                kinesis(
                        "PutRecord",
                        "write stream",
                        (k, at) -> k.putRecord(r -> r.streamName(at.name("stream"))
                                .partitionKey("k")
                                .data(data))),
                kinesis(
                        "PutRecords",
                        "write stream",
                        (k, at) -> assertThat(k.putRecords(r -> r.streamName(at.name("stream"))
                                                .records(PutRecordsRequestEntry.builder()
                                                        .partitionKey("k")
                                                        .data(data)
                                                        .build()))
                                        .failedRecordCount())
                                .isZero()),
                kinesis("GetRecords", "read stream", (k, at) -> {
                    // An iterator is no proof of a right, so one that another user got must not help.
                    String iterator = at.root()
                            .kinesis()
                            .getShardIterator(r -> r.streamName(at.name("stream"))
                                    .shardId("shardId-000000000000")
                                    .shardIteratorType(ShardIteratorType.TRIM_HORIZON))
                            .shardIterator();
                    assertThat(k.getRecords(r -> r.shardIterator(iterator)).records())
                            .hasSize(1);
                }));
    }

    private static String subscription(Stage at) {
        return at.root()
                .sns()
                .listSubscriptionsByTopic(r -> r.topicArn(at.arn("sns", "topic")))
                .subscriptions()
                .get(0)
                .subscriptionArn();
    }

    private static Operation kinesis(String name, String needs, BiConsumer<KinesisClient, Stage> call) {
        return KINESIS.row(name, needs, at -> call.accept(at.clients().kinesis(), at));
    }

    private static Operation sqs(String name, String needs, BiConsumer<SqsClient, Stage> call) {
        return SQS.row(name, needs, at -> call.accept(at.clients().sqs(), at));
    }

    private static Operation sns(String name, String needs, BiConsumer<SnsClient, Stage> call) {
        return SNS.row(name, needs, at -> call.accept(at.clients().sns(), at));
    }
}
