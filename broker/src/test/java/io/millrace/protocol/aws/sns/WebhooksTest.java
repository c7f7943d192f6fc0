package io.millrace.protocol.aws.sns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import io.millrace.engine.view.Watch;
import io.millrace.protocol.aws.RawHttp;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.sns.model.Subscription;

class WebhooksTest extends WebhookFixture {
    @Test
    void anEndpointGetsMessagesFromItsConfirmationUntilItUnsubscribes() throws Exception {
        assertThat(sns.subscribe(request ->
                                request.topicArn(topic).protocol("http").endpoint(endpoint.url(path)))
                        .subscriptionArn())
                .isEqualTo("pending confirmation");
        MockEndpoint.Call greeting = endpoint.next(path).answer(200);
        publish(topic, "too early");

        assertThat(greeting.header("x-amz-sns-message-type")).isEqualTo("SubscriptionConfirmation");
        assertThat(listed()).containsExactly("PendingConfirmation");
        assertThat(refusal(() -> sns.confirmSubscription(
                        request -> request.topicArn(topic).token("guessed"))))
                .startsWith(INVALID);

        String subscription = visit(json(greeting.body()).path("SubscribeURL").asText())
                .xml("SubscriptionArn")
                .get(0);
        String id = publish(topic, "hello");
        MockEndpoint.Call call = endpoint.next(path).answer(204);

        assertThat(json(call.body()).path("Message").asText()).isEqualTo("hello");
        assertThat(Stream.of("message-type", "message-id", "topic-arn", "subscription-arn")
                        .map(name -> call.header("x-amz-sns-" + name)))
                .containsExactly("Notification", id, topic, subscription);
        assertThat(subscriptionAttributes(subscription).values())
                .doesNotContain(json(greeting.body()).path("Token").asText());

        visit(json(call.body()).path("UnsubscribeURL").asText());
        assertThat(listed()).isEmpty();
    }

    @Test
    void noClientCanReadOrEmptyAMailbox() throws Exception {
        webhook(RAW);
        publish(topic, "private");
        MockEndpoint.Call call = endpoint.next(path);
        String mailbox = server.node()
                .query(
                        "/",
                        host -> host.topics()
                                .mailboxes(new Watch(() -> {}))
                                .get(0)
                                .queue())
                .get();

        for (ThrowingConsumer<Channel> use : List.<ThrowingConsumer<Channel>>of(
                channel -> channel.basicGet(mailbox, true),
                channel -> channel.basicConsume(mailbox, new DefaultConsumer(channel)),
                channel -> channel.queuePurge(mailbox),
                channel -> channel.queueDelete(mailbox))) {
            Channel channel = amqp();
            assertThatThrownBy(() -> use.acceptThrows(channel)).hasStackTraceContaining("ACCESS_REFUSED");
        }
        call.answer(200);
    }

    @Test
    void aFailureThatMayPassIsRetriedAndThenDeadLettered() throws Exception {
        String dead = queue();
        webhook(RAW, TWO_QUICK_RETRIES, redriveTo(dead));

        publish(topic, "flaky");
        for (int status : List.of(503, 429, 200)) {
            assertThat(endpoint.next(path).answer(status).body()).isEqualTo("flaky");
        }
        publish(topic, "hopeless");
        for (int attempt = 0; attempt < 3; attempt++) {
            assertThat(endpoint.next(path).answer(500).body()).isEqualTo("hopeless");
        }

        assertThat(next(dead).body()).isEqualTo("hopeless");
        assertThat(endpoint.calls(path)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 307, 404})
    void anyOtherStatusIsFinalAndNoRedirectIsFollowed(int status) throws Exception {
        String dead = queue();
        webhook(TWO_QUICK_RETRIES, redriveTo(dead));

        publish(topic, "once");
        MockEndpoint.Call call = endpoint.next(path);
        call.exchange().getResponseHeaders().add("Location", endpoint.url("/elsewhere"));
        call.answer(status);

        assertThat(next(dead).body()).isEqualTo(call.body());
        assertThat(endpoint.calls(path)).isEmpty();
        assertThat(endpoint.calls("/elsewhere")).isEmpty();
    }

    @Test
    void aRetryThatWaitsHoldsUpNoOtherMessageAndTheTopicSetsThePolicy() throws Exception {
        setOnTopic(
                topic,
                "DeliveryPolicy={'http':{'disableSubscriptionOverrides':true,'defaultRequestPolicy':{'headerContentType':'application/json'},"
                        + "'defaultHealthyRetryPolicy':{'minDelayTarget':600,'maxDelayTarget':600}}}");
        webhook(RAW, TWO_QUICK_RETRIES);

        List<String> bodies = IntStream.range(0, 15).mapToObj(String::valueOf).toList();
        for (String body : bodies) {
            publish(topic, body);
            MockEndpoint.Call call = endpoint.next(path).answer(500);
            assertThat(List.of(call.body(), call.header("Content-Type"), call.header("x-amz-sns-rawdelivery")))
                    .containsExactly(body, "application/json", "true");
        }
    }

    @Test
    void onlyTheAllowedHostAndPortCanBeSubscribed() throws Exception {
        try (MockEndpoint other = new MockEndpoint()) {
            for (String url : List.of(
                    other.url("/"), other.url("/@" + endpoint.authority()), other.url("#" + endpoint.authority()))) {
                assertThat(refusal(() -> subscribe(topic, "http", url))).startsWith("403 AuthorizationError");
            }
            assertThat(refusal(() ->
                            subscribe(topic, "https", "https://" + endpoint.authority() + "@" + other.authority())))
                    .startsWith("403");
        }
        for (String url : List.of(
                endpoint.url("/a b"), "https://" + endpoint.authority(), "http://me:secret@" + endpoint.authority())) {
            assertThat(refusal(() -> subscribe(topic, "http", url))).startsWith(INVALID);
        }
        assertThat(refusal(() -> subscribe(topic("FifoTopic=true"), "http", endpoint.url(path))))
                .startsWith(INVALID);
    }

    @Test
    void aRestartKeepsTopicsSubscriptionsAndTheCallThatWasUnderWay() throws Exception {
        String subscription = webhook(RAW);
        String queue = subscriber(topic, RAW, "FilterPolicyScope=MessageBody", "FilterPolicy={'n':[2]}");
        Map<String, String> attributes = subscriptionAttributes(subscription);
        String large = "x".repeat(100_000);
        publish(topic, large);
        endpoint.next(path);

        server.restart();
        connect();

        nextWith(large).answer(200);
        assertThat(subscriptionAttributes(subscription)).isEqualTo(attributes);
        publish(topic, "{\"n\":2}");
        nextWith("{\"n\":2}").answer(200);
        assertThat(bodies(queue)).containsExactly("{\"n\":2}");
    }

    private List<String> listed() {
        return sns.listSubscriptionsByTopic(request -> request.topicArn(topic)).subscriptions().stream()
                .map(Subscription::subscriptionArn)
                .toList();
    }

    private RawHttp.Response visit(String url) throws IOException {
        URI parts = URI.create(url);
        assertThat(parts.getPort()).isEqualTo(server.awsPort());
        try (RawHttp http = new RawHttp(server)) {
            RawHttp.Response response = http.exchange("GET /?" + parts.getRawQuery() + " HTTP/1.1\r\n\r\n");
            assertThat(response.status()).isEqualTo(200);
            return response;
        }
    }
}
