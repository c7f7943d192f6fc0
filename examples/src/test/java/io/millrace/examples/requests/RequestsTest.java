package io.millrace.examples.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.millrace.embedded.Millrace;
import io.millrace.junit.WithMillrace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@WithMillrace
class RequestsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static Connection connection;
    private static Requester requester;

    /** It takes the broker, so the tests of this class share one. */
    @BeforeAll
    static void connect(Millrace broker) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(broker.amqpUri());
        connection = factory.newConnection();
        requester = new Requester(connection);
    }

    @AfterAll
    static void disconnect() throws IOException {
        connection.close();
    }

    @Test
    void eachOfManyRequestsGetsItsOwnReply() throws Exception {
        Responder.start(connection, "echo", question -> "re: " + question);
        Responder.start(connection, "echo", question -> "re: " + question);

        List<CompletableFuture<String>> answers = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            answers.add(requester.ask("echo", "question " + i, PATIENCE));
        }

        for (int i = 0; i < 100; i++) {
            assertThat(answers.get(i).get()).isEqualTo("re: question " + i);
        }
    }

    @Test
    void aRequestToNoQueueFailsAtOnce() {
        assertThatThrownBy(() -> requester.ask("nowhere", "", PATIENCE).get())
                .hasRootCauseMessage("there is no queue nowhere");
    }

    @Test
    void aRequestThatNobodyTakesTimesOut() throws Exception {
        connection.createChannel().queueDeclare("unserved", true, false, false, Map.of());

        assertThatThrownBy(() ->
                        requester.ask("unserved", "", Duration.ofMillis(1)).get())
                .hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void theDemoPrintsTwoPricesAndAFailure(Millrace broker, CapturedOutput output) throws Exception {
        RequestDemo.main(broker.amqpUri().toString());

        assertThat(output.getOut()).containsSubsequence("teapot: 24.00", "we sell no samovar", "kettle: 39.50");
    }
}
