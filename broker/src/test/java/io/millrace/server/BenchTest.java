package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BenchTest {
    private static TestServer server;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"amqp", "kafka", "http"})
    void everyConfirmedMessageIsReceivedOnce(String scheme) throws IOException {
        int status = bench(
                "--url",
                url(scheme),
                "--senders=2",
                "--batch=25",
                "--warm-up=0",
                "--duration=200ms",
                "--timeout=60s",
                "--json");

        assertThat(status).as(err::toString).isZero();
        JsonNode messages = new ObjectMapper().readTree(out.toString()).path("messages");
        assertThat(messages.path("confirmed").asLong())
                .isPositive()
                .isEqualTo(messages.path("received").asLong());
    }

    @Test
    void urlsOfTwoProtocolsAreRefused() {
        assertThat(bench("--url", url("kafka"), "--url", url("amqp"))).isEqualTo(2);
        assertThat(err.toString()).contains("same protocol");
    }

    @Test
    void anOptionOfAnotherProtocolIsRefusedByName() {
        assertThat(bench("--url", url("kafka"), "--prefetch=5")).isEqualTo(2);
        assertThat(err.toString()).contains("--prefetch is only for AMQP");
    }

    private static String url(String scheme) {
        int port = switch (scheme) {
            case "amqp" -> server.port();
            case "kafka" -> server.kafkaPort();
            default -> server.awsPort();
        };
        return scheme + "://" + TestServer.HOST + ":" + port;
    }

    private int bench(String... options) {
        return Main.commandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(Stream.of("bench"), Stream.of(options)).toArray(String[]::new));
    }
}
