package io.millrace.protocol.amqp10;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.qpid.protonj2.client.DeliveryState.Type.ACCEPTED;
import static org.apache.qpid.protonj2.client.DeliveryState.Type.REJECTED;
import static org.apache.qpid.protonj2.client.DeliveryState.Type.RELEASED;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.server.HttpCalls;
import java.util.Map;
import org.apache.qpid.protonj2.client.Connection;
import org.apache.qpid.protonj2.client.ConnectionOptions;
import org.apache.qpid.protonj2.client.DistributionMode;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.ReceiverOptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The user clerk may make and read the queues that start with "own", and write to the default exchange. */
class PermissionsTest extends ClientFixture {
    private static final String REFUSED = "amqp:unauthorized-access";

    private Connection clerk;

    @BeforeAll
    void addClerk() throws Exception {
        put("users/clerk", "{'password':'secret','tags':''}");
        put("permissions/%2F/clerk", "{'configure':'^own','write':'^amq.default$','read':'^own'}");
        clerk = connect(new ConnectionOptions().user("clerk").password("secret"));
        send("secrets", "m");
    }

    @Test
    void whatIsAllowedIsDone() throws Exception {
        assertThat(outcome(clerk.openSender("own"), Message.create("m"))).isEqualTo(ACCEPTED);
        assertThat(bodies(clerk.openReceiver("own", manual()), 1)).containsExactly("m");
    }

    @ParameterizedTest
    @ValueSource(strings = {"secrets", "/queues/secrets", "/exchanges/amq.topic/#"})
    void readingAndBrowsingNeedTheRight(String address) throws Exception {
        ReceiverOptions browsing = manual();
        browsing.sourceOptions().distributionMode(DistributionMode.COPY);

        assertThat(refusal(() -> next(clerk.openReceiver(address)))).startsWith(REFUSED);
        assertThat(refusal(() -> next(clerk.openReceiver(address, browsing)))).startsWith(REFUSED);
        assertThat(channel.messageCount("secrets")).isOne();
    }

    @Test
    void writingNeedsTheRightOnTheRelayToo() throws Exception {
        String address = "/exchanges/amq.fanout";
        channel.queueDeclare(name, true, false, false, Map.of());
        channel.queueBind(name, "amq.fanout", "");

        assertThat(refusal(() -> clerk.openSender(address).openFuture().get())).startsWith(REFUSED);
        assertThat(outcome(clerk.openAnonymousSender(), Message.create("m").to(address)))
                .isEqualTo(REJECTED);
        assertThat(channel.messageCount(name)).isZero();
    }

    @Test
    void makingAQueueNeedsTheRight() throws Exception {
        assertThat(outcome(clerk.openSender(name), Message.create("m"))).isEqualTo(RELEASED);
        assertThat(refusal(() -> receiver("/queues/" + name))).startsWith("amqp:not-found");
    }

    @Test
    void aMessageCannotNameAnotherUser() throws Exception {
        assertThat(outcome(clerk.openSender("own"), Message.create("m").userId("guest".getBytes(UTF_8))))
                .isEqualTo(REJECTED);
    }

    private void put(String path, String body) throws Exception {
        String url = server.httpUrl() + "/api/" + path;
        assertThat(HttpCalls.send(HttpCalls.GUEST, "PUT", url, body.replace('\'', '"'))
                        .statusCode())
                .isEqualTo(201);
    }
}
