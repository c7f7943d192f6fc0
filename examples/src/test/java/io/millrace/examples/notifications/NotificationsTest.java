package io.millrace.examples.notifications;

import static io.millrace.examples.notifications.Medium.EMAIL;
import static io.millrace.examples.notifications.Medium.PUSH;
import static io.millrace.examples.notifications.Medium.SMS;
import static io.millrace.examples.notifications.Notification.BULK;
import static io.millrace.examples.notifications.Notification.NORMAL;
import static io.millrace.examples.notifications.Notification.URGENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import io.millrace.embedded.Millrace;
import io.millrace.examples.notifications.Traces.Step;
import io.millrace.junit.WithMillrace;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@WithMillrace
@Timeout(60)
class NotificationsTest {
    private static final Map<Medium, String> ADA = Map.of(EMAIL, "ada@example.com", SMS, "555 0100", PUSH, "tablet");
    private static final Map<Medium, String> BOB = Map.of(EMAIL, "bob@example.com");

    private Connection connection;
    private Notifier notifier;
    private Traces traces;

    @BeforeEach
    void connect(Millrace broker) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(broker.amqpUri());
        connection = factory.newConnection();
        Topology.declare(connection);
        notifier = new Notifier(connection);
        traces = new Traces(broker.httpUri(), factory.getUsername(), factory.getPassword());
    }

    @AfterEach
    void disconnect() throws IOException {
        connection.close();
    }

    @Test
    void topicPriorityAndContactsDecideTheMedia() throws Exception {
        assertThat(queuesReached(new Notification("1", "security.login", URGENT, ADA, "")))
                .containsExactlyInAnyOrder(EMAIL.queue(), SMS.queue(), PUSH.queue());
        assertThat(queuesReached(new Notification("2", "order.shipped", NORMAL, ADA, "")))
                .containsExactlyInAnyOrder(EMAIL.queue(), PUSH.queue());
        assertThat(queuesReached(new Notification("3", "marketing.offer", BULK, ADA, "")))
                .containsExactly(EMAIL.queue());
        assertThat(queuesReached(new Notification("4", "security.login", URGENT, BOB, "")))
                .containsExactly(EMAIL.queue());
    }

    @Test
    void theUrgentOvertakes() throws Exception {
        notifier.send(new Notification("1", "marketing.offer", BULK, BOB, "offer"));
        notifier.send(new Notification("2", "order.paid", NORMAL, BOB, "receipt"));
        notifier.send(new Notification("3", "security.login", URGENT, BOB, "alert"));

        BlockingQueue<String> sent = new LinkedBlockingQueue<>();
        Worker.start(connection, EMAIL, (address, text) -> sent.add(text));

        assertThat(List.of(sent.take(), sent.take(), sent.take())).containsExactly("alert", "receipt", "offer");
    }

    @Test
    void aGatewayThatStaysDownIsTriedThreeTimes(Millrace broker) throws Exception {
        Worker.start(connection, EMAIL, (address, text) -> {
            throw new IOException("connection refused");
        });
        notifier.send(new Notification("receipt", "order.paid", NORMAL, BOB, ""));

        await().until(() -> {
            broker.advanceClock(Duration.ofSeconds(2)); // So that the test does not wait for the retries.
            return events("receipt").contains("dead_lettered");
        });

        assertThat(events("receipt")).filteredOn("delivered"::equals).hasSize(3);
        GetResponse dead = connection.createChannel().basicGet(Topology.DEAD_LETTERS, true);
        assertThat(dead.getProps().getHeaders().get("x-last-death-reason")).hasToString("delivery_limit");
        assertThat(dead.getProps().getHeaders().get("x-error")).hasToString("connection refused");
    }

    @Test
    void whatIsUndeliverableIsNotTriedAgain() throws Exception {
        Worker.start(connection, EMAIL, (address, text) -> {
            throw new Gateway.Undeliverable("no such mailbox");
        });
        notifier.send(new Notification("receipt", "order.paid", NORMAL, BOB, ""));

        await().untilAsserted(() -> assertThat(events("receipt"))
                .containsExactly("published", "delivered", "annotated", "rejected", "dead_lettered"));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void theDemoTellsOfARetryAndOfADeadLetter(Millrace broker, CapturedOutput output) throws Exception {
        NotificationDemo.main(broker.amqpUri().toString(), broker.httpUri().toString());

        assertThat(output.getOut())
                .contains("SMS   to +1 555 0100: Was that you", "503 the carrier is busy")
                .containsSubsequence("Trace of receipt", "550 no such mailbox", "dead_lettered [notifications.dead]");
    }

    private List<String> queuesReached(Notification notification) throws Exception {
        notifier.send(notification);
        return traces.of(notification.id()).get(0).queues();
    }

    private List<String> events(String id) throws Exception {
        return traces.of(id).stream().map(Step::event).toList();
    }
}
