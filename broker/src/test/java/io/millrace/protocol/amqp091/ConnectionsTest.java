package io.millrace.protocol.amqp091;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.LongString;
import com.rabbitmq.client.SaslMechanism;
import com.rabbitmq.client.impl.LongStringHelper;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.amqp091.FieldWriter;
import io.millrace.server.TestServer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionsTest extends ClientFixture {
    @Override
    String[] settings() {
        return new String[] {
            "virtual-hosts=/,other", "amqp.max-channels=10", "amqp.max-frame-size=8KiB", "amqp.heartbeat=45s"
        };
    }

    @Test
    void theServerStatesItsNameCapabilitiesAndLimits() {
        Map<String, Object> stated = connection.getServerProperties();

        assertThat(stated.get("product")).hasToString("Millrace");
        assertThat(stated.get("version").toString()).startsWith("4.2.");
        assertThat(stated.get("capabilities").toString()).contains("publisher_confirms=true", "direct_reply_to=true");
        assertThat(List.of(connection.getChannelMax(), connection.getFrameMax(), connection.getHeartbeat()))
                .containsExactly(10, 8192, 45);
    }

    @Test
    void aWrongPasswordIsRefused() {
        assertThatThrownBy(() -> server.connect(factory -> factory.setPassword("wrong")))
                .isInstanceOf(AuthenticationFailureException.class)
                .hasMessageStartingWith("ACCESS_REFUSED");
    }

    @Test
    void amqplainChecksThePasswordToo() throws Exception {
        assertThat(connectWithAmqplain("guest").isOpen()).isTrue();
        assertThatThrownBy(() -> connectWithAmqplain("wrong")).isInstanceOf(AuthenticationFailureException.class);
    }

    @Test
    void anAdministratorTakesThePlaceOfGuest(@TempDir Path data) throws Exception {
        try (TestServer guarded = new TestServer(data, "admin.user=zoë", "admin.password=sésame")) {
            Connection admitted = guarded.connect(factory -> {
                factory.setUsername("zoë");
                factory.setPassword("sésame");
            });

            assertThat(admitted.isOpen()).isTrue();
            assertThatThrownBy(guarded::connect).isInstanceOf(AuthenticationFailureException.class);
        }
    }

    @Test
    void virtualHostsAreKeptApart() throws Exception {
        String queue = queue();
        publish(queue, "here");
        assertThat(waiting(queue)).isOne();
        Channel elsewhere =
                server.connect(factory -> factory.setVirtualHost("other")).createChannel();

        assertThat(elsewhere.queueDeclare(queue, true, false, false, null).getMessageCount())
                .isZero();
        assertThatThrownBy(() -> server.connect(factory -> factory.setVirtualHost("missing")))
                .cause()
                .hasMessageContaining("NOT_ALLOWED - vhost missing not found");
    }

    @Test
    void connectionsAreLimitedAndAClosedOneMakesRoom(@TempDir Path data) throws Exception {
        try (TestServer small = new TestServer(data, "amqp.max-connections=1")) {
            Connection first = small.connect();
            assertThatThrownBy(small::connect).cause().hasMessageContaining("connection limit (1) is reached");

            first.close();
            await().atMost(PATIENCE)
                    .ignoreExceptions()
                    .until(() -> small.connect().isOpen());
        }
    }

    @Test
    void aChannelBeyondTheLimitIsRefused() throws Exception {
        try (RawClient client = RawClient.opened(server, 0)) {
            client.send(Frame.openChannel(11));

            assertThat(client.next()).startsWith("connection.close 530").contains("channel_max (10)");
        }
    }

    @Test
    void aClientCannotRaiseTheFrameLimit() throws Exception {
        try (RawClient client = new RawClient(server)) {
            client.send(Frame.PROTOCOL_HEADER);
            client.send(Frame.startOk("guest"), Frame.tuneOk(0, 8193, 0));

            assertThat(client.skipTo("connection.close")).contains("530", "frame_max = 8193");
        }
    }

    @Test
    void aSilentClientGetsHeartbeatsAndIsThenDropped() throws Exception {
        try (RawClient client = new RawClient(server)) {
            client.send(Frame.opening(1));

            assertThat(client.readToEnd()).containsSequence(Frame.bytes(new Frame(Frames.HEARTBEAT, 0, new byte[0])));
        }
    }

    @Test
    void aLostConnectionReturnsWhatItHeld() throws Exception {
        String queue = queue();
        publish(queue, "held");
        try (RawClient client = RawClient.opened(server, 0)) {
            client.send(Frame.consume(queue, ""));
            client.skipTo("basic.deliver");
        }

        assertThat(Inbox.on(channel, queue).take().getEnvelope().isRedeliver()).isTrue();
    }

    @Test
    void channelClosesThatCrossAreBothAnswered() throws Exception {
        try (RawClient client = RawClient.opened(server, 0)) {
            client.send(Frame.consume("missing", ""), Frame.close(1));
            assertThat(client.next()).startsWith("channel.close 404").endsWith("(basic.consume)");
            assertThat(client.next()).isEqualTo("channel.close-ok");

            client.send(Frame.method(1, Method.CHANNEL_CLOSE_OK), Frame.openChannel(1), Frame.close(1));
            assertThat(client.next()).isEqualTo("channel.open-ok");
            assertThat(client.next()).isEqualTo("channel.close-ok");
        }
    }

    @Test
    void connectionClosesThatCrossAreBothAnswered() throws Exception {
        try (RawClient client = RawClient.opened(server, 0)) {
            client.send(Frame.openChannel(1), Frame.close(0));

            assertThat(client.next()).startsWith("connection.close 504");
            assertThat(client.next()).isEqualTo("connection.close-ok");
        }
    }

    @Test
    void aConnectionErrorBlamesItsOwnMethodThoughOthersFollowed() throws Exception {
        String queue = queue();
        try (RawClient client = RawClient.opened(server, 0)) {
            client.send(Frame.consume(queue, "twice"), Frame.consume(queue, "twice"), Frame.openChannel(2));

            assertThat(client.skipTo("connection.close"))
                    .endsWith("530 NOT_ALLOWED - attempt to reuse consumer tag 'twice' (basic.consume)");
        }
    }

    @Test
    void aConsumerThatStopsReadingLeavesTheRestInItsQueue() throws Exception {
        String queue = queue();
        int count = 600;
        try (RawClient stalled = RawClient.opened(server, 0)) {
            stalled.send(Frame.consume(queue, ""));
            stalled.skipTo("basic.consume-ok");
            // 60 MB, of which the two sockets' buffers take a few.
            for (int i = 0; i < count; i++) {
                channel.basicPublish("", queue, null, new byte[100_000]);
            }
            assertThat(waiting(queue)).isGreaterThan(count / 2);

            for (int i = 0; i < count; i++) {
                stalled.skipTo("basic.deliver");
            }
            assertThat(waiting(queue)).isZero();
        }
    }

    @Test
    void aLowDiskBlocksPublishersAndNobodyElse(@TempDir Path data) throws Exception {
        try (TestServer full = new TestServer(data, "disk.reserve=1EiB")) {
            Channel bystander = full.connect().createChannel();
            bystander.queueDeclare("orders", true, false, false, null);
            try (RawClient publisher = RawClient.opened(full, 0)) {
                publisher.send(Frame.publish(1, "orders"), Frame.header(1, 0));

                assertThat(publisher.next()).isEqualTo("connection.blocked");
                assertThat(bystander.basicGet("orders", true)).isNull();
            }
        }
    }

    private Connection connectWithAmqplain(String password) throws Exception {
        SaslMechanism amqplain = new SaslMechanism() {
            @Override
            public String getName() {
                return "AMQPLAIN";
            }

            @Override
            public LongString handleChallenge(LongString challenge, String user, String unused) {
                Fields login = Fields.EMPTY.with("LOGIN", Value.of(user)).with("PASSWORD", Value.of(password));
                byte[] table = new FieldWriter().table(login).toArray();
                return LongStringHelper.asLongString(Arrays.copyOfRange(table, Integer.BYTES, table.length));
            }
        };
        return server.connect(factory -> factory.setSaslConfig(offered -> amqplain));
    }
}
