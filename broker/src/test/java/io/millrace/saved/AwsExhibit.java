package io.millrace.saved;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** An SQS queue with a loan and a long poll, and an SNS topic with a filter. */
final class AwsExhibit extends Exhibit {
    AwsExhibit(Clients clients, Layer layer) {
        super(clients, layer);
    }

    @Override
    void leave() {
        String url = clients.sqs
                .createQueue(queue -> queue.queueName(named("mail")).tags(Map.of("team", "post")))
                .queueUrl();
        String queueArn = clients.sqs
                .getQueueAttributes(query -> query.queueUrl(url).attributeNames(QueueAttributeName.QUEUE_ARN))
                .attributes()
                .get(QueueAttributeName.QUEUE_ARN);
        var attributes = Map.of(
                "RawMessageDelivery", "true",
                "FilterPolicyScope", "MessageBody",
                "FilterPolicy", "{\"to\":[\"ada\"]}");
        String topic = clients.sns.createTopic(made -> made.name(named("news"))).topicArn();
        clients.sns.subscribe(
                made -> made.topicArn(topic).protocol("sqs").endpoint(queueArn).attributes(attributes));

        var colour = MessageAttributeValue.builder()
                .dataType("String")
                .stringValue("red")
                .build();
        clients.sqs.sendMessage(
                sent -> sent.queueUrl(url).messageBody("lent").messageAttributes(Map.of("colour", colour)));
        clients.sqs.receiveMessage(asked -> asked.queueUrl(url).visibilityTimeout(HOUR / 1000));
        new Thread(() -> clients.sqs.receiveMessage(asked -> asked.queueUrl(url).waitTimeSeconds(20))).start();
    }

    @Override
    void check() {
        assertThat(clients.sqs.listQueueTags(asked -> asked.queueUrl(url())).tags())
                .containsEntry("team", "post");
        String topic = "arn:aws:sns:us-east-1:123456789012:" + named("news");
        clients.sns.publish(sent -> sent.topicArn(topic).message("{\"to\":\"bob\"}"));
        clients.sns.publish(sent -> sent.topicArn(topic).message("{\"to\":\"ada\"}"));
        assertThat(receive()).singleElement().satisfies(message -> {
            assertThat(message.body()).contains("ada");
            clients.sqs.deleteMessage(done -> done.queueUrl(url()).receiptHandle(message.receiptHandle()));
        });
    }

    @Override
    void checkLater() {
        assertThat(receive()).singleElement().satisfies(message -> {
            assertThat(message.body()).isEqualTo("lent");
            assertThat(message.messageAttributes().get("colour").stringValue()).isEqualTo("red");
        });
    }

    private String url() {
        return clients.sqs.getQueueUrl(asked -> asked.queueName(named("mail"))).queueUrl();
    }

    private List<Message> receive() {
        return clients.sqs
                .receiveMessage(
                        asked -> asked.queueUrl(url()).maxNumberOfMessages(10).messageAttributeNames("All"))
                .messages();
    }
}
