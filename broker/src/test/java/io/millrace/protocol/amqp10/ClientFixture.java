package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.server.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.Connection;
import org.apache.qpid.protonj2.client.ConnectionOptions;
import org.apache.qpid.protonj2.client.Delivery;
import org.apache.qpid.protonj2.client.DeliveryState;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.Receiver;
import org.apache.qpid.protonj2.client.ReceiverOptions;
import org.apache.qpid.protonj2.client.Sender;
import org.apache.qpid.protonj2.client.exceptions.ClientException;
import org.apache.qpid.protonj2.client.exceptions.ClientResourceRemotelyClosedException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One server for a class of tests, with a connection of Qpid's protonj2 client and a channel of AMQP 0-9-1. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClientFixture {
    final Client client = Client.create();
    TestServer server;
    Connection connection;
    com.rabbitmq.client.Channel channel;

    /** A name that only this test uses. */
    String name;

    @BeforeAll
    void start(@TempDir Path data) throws Exception {
        server = new TestServer(data, "max-message-size=" + maxMessageSize());
        connectAgain();
    }

    @BeforeEach
    void chooseName() {
        name = "n" + UUID.randomUUID();
    }

    @AfterAll
    void stop() {
        client.close();
        server.close();
    }

    String maxMessageSize() {
        return "4MiB";
    }

    void connectAgain() throws Exception {
        connection = connect(new ConnectionOptions().user("guest").password("guest"));
        channel = server.connect().createChannel();
    }

    Connection connect(ConnectionOptions options) throws ClientException {
        return client.connect(TestServer.HOST, server.port(), options);
    }

    /** Declares the test's queue, and returns its address. */
    String declare(Map<String, Object> arguments) throws IOException {
        channel.queueDeclare(name, true, false, false, arguments);
        return "/queues/" + name;
    }

    /** The same, with a queue for its dead letters whose name ends in {@code .dead}. */
    String declareWithDeadLetters() throws IOException {
        channel.queueDeclare(name + ".dead", true, false, false, null);
        return declare(Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", name + ".dead"));
    }

    void send(String address, String... texts) throws ClientException {
        try (Sender sender = connection.openSender(address)) {
            for (String text : texts) {
                assertThat(outcome(sender, Message.create(text))).isEqualTo(DeliveryState.Type.ACCEPTED);
            }
        }
    }

    Receiver receiver(String address) throws Exception {
        return connection.openReceiver(address, manual()).openFuture().get();
    }

    static ReceiverOptions manual() {
        return new ReceiverOptions().autoAccept(false);
    }

    static DeliveryState.Type outcome(Sender sender, Message<?> message) throws ClientException {
        return sender.send(message)
                .awaitSettlement(20, TimeUnit.SECONDS)
                .remoteState()
                .getType();
    }

    static Delivery next(Receiver receiver) throws ClientException {
        return requireNonNull(receiver.receive(20, TimeUnit.SECONDS), "no message came");
    }

    /** Accepts so many messages, and returns their bodies. */
    static List<Object> bodies(Receiver receiver, int count) throws ClientException {
        List<Object> bodies = new ArrayList<>();
        while (bodies.size() < count) {
            bodies.add(next(receiver).accept().message().body());
        }
        return bodies;
    }

    /** The condition and the description with which the server ended what this waits for. */
    static String refusal(ThrowingCallable waiting) {
        Throwable failure = catchThrowable(waiting);
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause
                            instanceof
                            org.apache.qpid.protonj2.client.exceptions.ClientConnectionRemotelyClosedException closed
                    && closed.getErrorCondition() != null) {
                return closed.getErrorCondition().condition() + " "
                        + closed.getErrorCondition().description();
            }
            if (cause instanceof ClientResourceRemotelyClosedException closed) {
                return closed.getErrorCondition().condition() + " "
                        + closed.getErrorCondition().description();
            }
        }
        throw new AssertionError("no refusal", failure);
    }
}
