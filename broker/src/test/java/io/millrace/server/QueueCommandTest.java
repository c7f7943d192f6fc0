package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class QueueCommandTest {
    private TestServer server;
    private Channel channel;

    @BeforeAll
    void start(@TempDir Path data) throws Exception {
        server = new TestServer(data, "virtual-hosts=/,other");
        channel = server.connect().createChannel();
        channel.confirmSelect();
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void aPausedQueueTakesMessagesAndDeliversNone() throws Exception {
        String queue = "a/b c+ü%";
        channel.queueDeclare(queue, true, false, false, null);

        assertThat(run("pause", queue)).isEqualTo("The queue is paused.");
        publish(queue, "m");
        assertThat(drain(queue)).isEmpty();
        assertThat(run("status", queue))
                .isEqualTo("1 waiting, 0 delayed, 0 unacknowledged; consumers: 0. It is paused.");
        run("resume", queue);
        assertThat(drain(queue)).containsExactly("m");
    }

    @Test
    void aQueueOnAStreamIsRewound() throws Exception {
        channel.queueDeclare("events", true, false, false, Map.of("x-queue-type", "stream"));
        channel.queueDeclare(
                "work", true, false, false, Map.of("x-source-stream", "events", "x-dedup-window", 3_600_000));
        publish("events", "0", "1", "2");
        assertThat(drain("work")).hasSize(3);

        for (String start : List.of("first", "1D", "2001-01-01T00:00:00+01:00")) {
            run("rewind", "work", "--to", start);
            assertThat(drain("work")).containsExactly("0", "1", "2");
        }
        run("rewind", "work", "--to", "1");
        assertThat(drain("work")).containsExactly("1", "2");
        run("rewind", "work", "--to", "first");
        run("rewind", "work", "--to", "next");
        assertThat(drain("work")).isEmpty();
    }

    @Test
    void aRedriveIsStartedWatchedAndCancelled() throws Exception {
        channel.queueDeclare("dead", true, false, false, null);
        channel.queueDeclare(
                "jobs", true, false, false, Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead"));
        publish("jobs", "wanted", "unwanted");
        channel.basicGet("jobs", false);
        channel.basicNack(channel.basicGet("jobs", false).getEnvelope().getDeliveryTag(), true, false);
        assertThat(channel.messageCount("dead")).isEqualTo(2);

        assertThat(run(
                        "redrive",
                        "dead",
                        "--where",
                        "message-id=wanted",
                        "--every",
                        "1h",
                        "--rate",
                        "10",
                        "--max-rounds",
                        "3"))
                .contains("has started");
        await().until(() -> run("status", "dead")
                .contains("is scheduled. It has moved 1; its latest pass found 2 and has left 1."));

        assertThat(drain("jobs")).containsExactly("wanted");
        assertThat(run("status", "dead", "--json"))
                .contains(
                        "\"plan\":{\"to\":\"\",\"where\":{\"message-id\":\"wanted\"},\"rate\":10,\"every_millis\":3600000,\"max_rounds\":3}");
        assertThat(run("redrive", "dead")).contains("has a redrive already");
        assertThat(run("cancel-redrive", "dead")).contains("is cancelled");
    }

    @Test
    void mistakesAreNamed() throws Exception {
        channel.queueDeclare("plain", true, false, false, null);

        assertThat(run("pause", "none")).endsWith("millrace: no queue 'none' in vhost '/'");
        assertThat(run("status", "plain", "--vhost", "other")).endsWith("millrace: no queue 'plain' in vhost 'other'");
        assertThat(run("status", "plain", "--vhost", "none")).endsWith("millrace: vhost none not found");
        assertThat(run("rewind", "plain", "--to", "first")).endsWith("has no x-source-stream");
        assertThat(run("rewind", "plain", "--to", "yesterday")).contains("millrace: a position is first");
        assertThat(run("redrive", "plain", "--every", "5")).contains("needs its unit");
        assertThat(run("pause", "plain", "--password", "wrong")).contains("refused the login");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                      | 200
            {"rate":5,"to":null}    | 200
            {"rat":5}               | 400
            {"rate":0.5}            | 400
            {"rate":-1}             | 400
            {"where":{"a":null}}    | 400
            {"to":"none"}           | 404
            null                    | 400
            """)
    void aPlanMayLeavePartsOutButNotMisspellThem(String body, int status) throws Exception {
        String queue = "plan" + body.hashCode();
        channel.queueDeclare(queue, true, false, false, null);
        String url = server.httpUrl() + "/api/queues/%2F/" + queue + "/redrive";

        assertThat(HttpCalls.send(HttpCalls.GUEST, "PUT", url, body).statusCode())
                .isEqualTo(status);
    }

    /** Runs {@code millrace queue} against a server, and returns all that it printed. */
    static String runAgainst(String url, String... arguments) {
        StringWriter printed = new StringWriter();
        Main.commandLine()
                .setOut(new PrintWriter(printed, true))
                .setErr(new PrintWriter(printed, true))
                .execute(Stream.of(List.of("queue"), List.of(arguments), List.of("--url", url))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
        return printed.toString().strip();
    }

    private String run(String... arguments) {
        return runAgainst(server.httpUrl(), arguments);
    }

    private void publish(String queue, String... texts) throws Exception {
        for (String text : texts) {
            channel.basicPublish(
                    "",
                    queue,
                    new AMQP.BasicProperties.Builder().messageId(text).build(),
                    text.getBytes(UTF_8));
        }
        channel.waitForConfirmsOrDie();
    }

    private List<String> drain(String queue) throws IOException {
        return Bodies.drain(channel, queue);
    }
}
