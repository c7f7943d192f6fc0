package io.millrace.protocol.aws.sns;

import io.millrace.server.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;

/** The server may call one mock, and nothing else. Each test has a topic, and a path on the mock. */
abstract class WebhookFixture extends SnsFixture {
    static final String TWO_QUICK_RETRIES =
            "DeliveryPolicy={'healthyRetryPolicy':{'numRetries':2,'numNoDelayRetries':2}}";

    MockEndpoint endpoint;
    String topic;
    String path;

    @Override
    protected final TestServer start(Path data) throws IOException {
        endpoint = new MockEndpoint();
        return start(data, "aws.webhook-hosts=" + endpoint.authority());
    }

    TestServer start(Path data, String allowance) {
        return new TestServer(data, allowance);
    }

    @BeforeEach
    void createTopic() {
        topic = topic();
        path = "/" + newName();
    }

    @AfterAll
    void stopEndpoint() {
        endpoint.close();
    }

    /** Returns the ARN of a subscription that is confirmed. */
    String webhook(String... attributes) throws Exception {
        subscribe(topic, "http", endpoint.url(path), attributes);
        String token =
                json(endpoint.next(path).answer(200).body()).path("Token").asText();
        return sns.confirmSubscription(request -> request.topicArn(topic).token(token))
                .subscriptionArn();
    }

    /** A stop may come between an answer and its settlement, and the call is then made again. */
    MockEndpoint.Call nextWith(String body) throws Exception {
        MockEndpoint.Call call = endpoint.next(path);
        while (!call.body().equals(body)) {
            call.answer(200);
            call = endpoint.next(path);
        }
        return call;
    }
}
