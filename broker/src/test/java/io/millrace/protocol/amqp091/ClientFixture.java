package io.millrace.protocol.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownNotifier;
import com.rabbitmq.client.ShutdownSignalException;
import io.millrace.server.Bodies;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * One server for a test class, and for each test a connection of the official Java client.
 *
 * <p>A channel's methods take effect in order, so a count or a get shows the result of all that came before it. That is
 * how these tests know, without waiting, that a message was not delivered.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(120)
abstract class ClientFixture {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    interface Action {
        void on(Channel channel) throws Exception;
    }

    TestServer server;
    Connection connection;
    Channel channel;
    private int names;

    String[] settings() {
        return new String[0];
    }

    @BeforeAll
    void startServer(@TempDir Path data) {
        server = new TestServer(data, settings());
    }

    @BeforeEach
    void connect() throws Exception {
        connection = server.connect();
        channel = connection.createChannel();
    }

    @AfterEach
    void disconnect() {
        server.closeConnections();
    }

    @AfterAll
    void stopServer() {
        server.close();
    }

    String newName() {
        return "name-" + ++names;
    }

    String queue() throws IOException {
        return queue(Map.of());
    }

    String queue(Map<String, Object> arguments) throws IOException {
        return channel.queueDeclare(newName(), true, false, false, arguments).getQueue();
    }

    String exchange(String type) throws IOException {
        String name = newName();
        channel.exchangeDeclare(name, type, true);
        return name;
    }

    String boundQueue(String exchange, String key) throws IOException {
        String queue = queue();
        channel.queueBind(queue, exchange, key);
        return queue;
    }

    static AMQP.BasicProperties.Builder properties() {
        return new AMQP.BasicProperties.Builder();
    }

    void publish(String queue, String... bodies) throws IOException {
        for (String body : bodies) {
            publish(queue, properties(), body);
        }
    }

    void publish(String queue, AMQP.BasicProperties.Builder properties, String body) throws IOException {
        channel.basicPublish("", queue, properties.build(), body.getBytes(UTF_8));
    }

    long waiting(String queue) throws IOException {
        return channel.messageCount(queue);
    }

    /** Takes a message without settling it, and returns its delivery tag. */
    long take(String queue) throws IOException {
        return channel.basicGet(queue, false).getEnvelope().getDeliveryTag();
    }

    List<String> drain(String queue) throws IOException {
        return Bodies.drain(channel, queue);
    }

    /** Does something on a new channel, and returns the code and text with which the server closes that channel. */
    String refusal(Action action) throws Exception {
        Channel doomed = connection.createChannel();
        try {
            action.on(doomed);
        } catch (IOException | ShutdownSignalException e) {
            // Whether the client notices during the call depends on timing. The reason is read below.
        }
        return closeReason(doomed);
    }

    static String closeReason(ShutdownNotifier closing) {
        eventually(() -> !closing.isOpen());
        Object reason = closing.getCloseReason().getReason();
        if (reason instanceof AMQP.Channel.Close close) {
            return close.getReplyCode() + " " + close.getReplyText();
        }
        if (reason instanceof AMQP.Connection.Close close) {
            return "connection " + close.getReplyCode() + " " + close.getReplyText();
        }
        throw closing.getCloseReason();
    }

    static void eventually(Callable<Boolean> condition) {
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .pollInSameThread()
                .until(condition);
    }
}
