package io.millrace.protocol.aws.sns;

import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.sns.model.Subscription;
import software.amazon.awssdk.services.sns.model.Tag;
import software.amazon.awssdk.services.sns.model.Topic;

class TopicAdminTest extends SnsFixture {
    @Test
    void attributesReadBackAsWrittenAndMarkupStaysText() {
        String markup = "</value><b>&amp;]]>";
        String topic = topic("DisplayName=" + markup, "KmsMasterKeyId=key");
        setOnTopic(topic, "KmsMasterKeyId=");
        subscriber(topic);

        assertThat(topicAttributes(topic))
                .containsEntry("DisplayName", markup)
                .containsEntry("SubscriptionsConfirmed", "1")
                .containsKeys("Policy", "EffectiveDeliveryPolicy")
                .doesNotContainKeys("KmsMasterKeyId", "FifoTopic");
        assertThat(createTopic(nameOf(topic), "DisplayName=" + markup)).isEqualTo(topic);
        assertThat(refusal(() -> createTopic(nameOf(topic), "DisplayName=other")))
                .contains("different attributes");
        assertThat(refusal(() -> setOnTopic(topic, markup + "=1"))).contains(markup);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Colour=red",
                "FifoTopic=true",
                "ContentBasedDeduplication=true",
                "SignatureVersion=3",
                "MaximumMessageSize=1023",
                "Policy=[]",
                "ArchivePolicy={'MessageRetentionPeriod':'1'}",
                "DeliveryPolicy={'http':{'defaultHealthyRetryPolicy':{'numRetries':101}}}"
            })
    void anAttributeThatWouldNotBeObeyedIsRefusedByName(String attribute) {
        String topic = topic();

        assertThat(refusal(() -> setOnTopic(topic, attribute)))
                .startsWith(INVALID)
                .contains(attribute.split("=", 2)[0]);
    }

    @Test
    void aNameMustSuitItsKindOfTopic() {
        for (String name : List.of("two words", "plain.fifo", "a.b", "x".repeat(256))) {
            assertThat(refusal(() -> createTopic(name))).startsWith(INVALID);
        }
        assertThat(refusal(() -> createTopic("plain", "FifoTopic=true"))).startsWith(INVALID);
        assertThat(refusal(() -> topicAttributes("plain"))).startsWith(INVALID);
        assertThat(refusal(() -> topicAttributes(topic() + "x"))).startsWith(NOT_FOUND);
    }

    @Test
    void aTopicHasUpToFiftyTags() {
        String topic = topic();
        List<Tag> tags = IntStream.range(10, 60)
                .mapToObj(n -> Tag.builder().key("k" + n).value("<" + n).build())
                .toList();
        sns.tagResource(request -> request.resourceArn(topic).tags(tags));

        assertThat(refusal(() -> sns.tagResource(request -> request.resourceArn(topic)
                        .tags(Tag.builder().key("more").value("").build()))))
                .startsWith("400 TagLimitExceeded");
        sns.untagResource(request -> request.resourceArn(topic).tagKeys("k10", "absent"));
        assertThat(sns.listTagsForResource(request -> request.resourceArn(topic))
                        .tags())
                .isEqualTo(tags.subList(1, 50));
        assertThat(topicAttributes(topic).keySet()).noneMatch(name -> name.contains("k11"));
    }

    @Test
    void permissionsEditThePolicy() {
        String topic = topic();
        String before = topicAttributes(topic).get("Policy");

        sns.addPermission(request -> request.topicArn(topic)
                .label("friend")
                .awsAccountIds("111122223333")
                .actionNames("Publish"));
        assertThat(json(topicAttributes(topic).get("Policy"))
                        .at("/Statement/1/Action")
                        .asText())
                .isEqualTo("SNS:Publish");
        sns.removePermission(request -> request.topicArn(topic).label("friend"));
        assertThat(topicAttributes(topic)).containsEntry("Policy", before);
    }

    @Test
    void listingsComeInPagesAndLeaveOutWhatIsNoTopic() throws Exception {
        Channel channel = amqp();
        List<String> names =
                IntStream.range(100, 201).mapToObj(n -> "listed-" + n).toList();
        for (String name : names) {
            channel.exchangeDeclareNoWait(name, "fanout", true, false, false, null);
        }
        channel.exchangeDeclare("listed.with.dots", "fanout");
        channel.exchangeDeclare("listed-direct", "direct");
        String topic = topic();
        List<String> subscriptions = names.stream()
                .map(name -> subscribe(topic, "sqs", queueArn(name)))
                .toList();

        assertThat(sns.listTopics().topics()).hasSize(100);
        assertThat(sns.listTopicsPaginator().topics().stream()
                        .map(Topic::topicArn)
                        .map(SnsFixture::nameOf)
                        .filter(name -> name.startsWith("listed")))
                .containsExactlyElementsOf(names);
        assertThat(sns.listSubscriptionsByTopicPaginator(request -> request.topicArn(topic)).subscriptions().stream()
                        .map(Subscription::subscriptionArn))
                .containsExactlyInAnyOrderElementsOf(subscriptions);
        assertThat(sns.listSubscriptionsPaginator().subscriptions().stream().map(Subscription::subscriptionArn))
                .containsAll(subscriptions)
                .doesNotHaveDuplicates();
        assertThat(refusal(() -> createTopic("listed-direct"))).contains("held by an exchange that is of type direct");
    }

    @Test
    void anEndpointHasOneSubscriptionWhichEndsWithItsTopic() {
        String topic = topic();
        String endpoint = queueArn(queue());
        String subscription = subscribe(topic, "sqs", endpoint, RAW);

        assertThat(subscribe(topic, "sqs", endpoint)).isEqualTo(subscription);
        assertThat(refusal(() -> subscribe(topic, "sqs", endpoint, "RawMessageDelivery=false")))
                .contains("different attributes");
        assertThat(subscriptionAttributes(subscription))
                .containsEntry("Endpoint", endpoint)
                .containsEntry("RawMessageDelivery", "true")
                .containsEntry("PendingConfirmation", "false");

        sns.deleteTopic(request -> request.topicArn(topic));
        sns.deleteTopic(request -> request.topicArn(topic));
        createTopic(nameOf(topic));
        assertThat(refusal(() -> subscriptionAttributes(subscription))).startsWith(NOT_FOUND);
    }

    @Test
    void whatIsNotServedIsRefusedByName() {
        String topic = topic();

        Map.of("email", "e-mail", "email-json", "e-mail", "sms", "SMS", "lambda", "Lambda", "firehose", "Firehose")
                .forEach((protocol, feature) -> assertThat(refusal(() -> subscribe(topic, protocol, "anywhere")))
                        .startsWith(INVALID)
                        .contains(feature + " is not supported"));
        assertThat(refusal(() ->
                        sns.publish(request -> request.phoneNumber("+15550100").message("hello"))))
                .contains("SMS is not supported");
        assertThat(refusal(sns::listPlatformApplications)).contains("mobile push is not supported");
        for (String endpoint :
                List.of(queueArn("jobs.fifo"), queueArn("amq.mailbox:1"), "arn:aws:sqs:us-east-1:999999999999:jobs")) {
            assertThat(refusal(() -> subscribe(topic, "sqs", endpoint))).startsWith(INVALID);
        }
    }

    @Test
    void noWebhookIsAllowedByDefault() throws Exception {
        try (MockEndpoint endpoint = new MockEndpoint()) {
            assertThat(refusal(() -> subscribe(topic(), "http", endpoint.url("/hook"))))
                    .startsWith("403 AuthorizationError")
                    .contains("aws.webhook-hosts");
        }
    }
}
