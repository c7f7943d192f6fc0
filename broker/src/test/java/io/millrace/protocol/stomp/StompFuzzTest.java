package io.millrace.protocol.stomp;

import static io.millrace.protocol.stomp.StompClient.frame;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.node.Authenticator;
import io.millrace.protocol.amqp091.SteppedBroker;
import io.millrace.protocol.shared.SteppedSocket;
import io.millrace.sim.FuzzInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

class StompFuzzTest {
    /** In an input, the client waits for the server here. */
    private static final String PAUSE = "\1";
    /** And this stands for the name of its session, with which each delivery's name starts. */
    private static final String SESSION = "\2";

    private static SteppedBroker broker;
    private static StompServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        broker = new SteppedBroker(folder);
        server = new StompServer(
                new StompSettings("Millrace", "/", List.of(), 100, 1 << 16, 1 << 16, Duration.ofSeconds(10)),
                broker.node(),
                Authenticator.only("guest", "guest"));
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void anyBytesGetWholeFramesAndNoHangUpWithoutAWord(byte[] input) throws IOException {
        String session = "";
        try (SteppedSocket socket = new SteppedSocket(broker, server::accept)) {
            for (String part : new String(FuzzInput.bytes(input), ISO_8859_1).split(PAUSE, -1)) {
                byte[] answer = socket.exchange(part.replace(SESSION, session).getBytes(ISO_8859_1));

                assertThat(socket.isOpen()).isTrue();
                if (new String(answer, ISO_8859_1).startsWith("HTTP/1.1 ")) {
                    return;
                }
                InputStream in = new ByteArrayInputStream(answer);
                for (var next = StompClient.Received.read(in); next != null; next = StompClient.Received.read(in)) {
                    assertThat(next.verb()).isIn("CONNECTED", "MESSAGE", "RECEIPT", "ERROR");
                    session = next.verb().equals("CONNECTED") ? next.header("session") : session;
                }
            }
        }
        broker.pass(Duration.ofMillis(10));
    }

    static Stream<byte[]> seeds() {
        String ack = SESSION + "@@2@@1";
        return FuzzInput.seeds(
                String.join(
                        "\r\n",
                        "GET /ws HTTP/1.1",
                        "Host: localhost",
                        "Origin: http://localhost:80",
                        "Upgrade: websocket",
                        "Sec-WebSocket-Key: a",
                        "Sec-WebSocket-Version: 13",
                        "Sec-WebSocket-Protocol: v12.stomp",
                        "\r\n"),
                login("1.2")
                        + frame(
                                "SUBSCRIBE",
                                "",
                                "id:s",
                                "destination:/queue/q",
                                "ack:client",
                                "prefetch-count:2",
                                "x-max-length:3",
                                "x-dead-letter-exchange:amq.fanout")
                        + frame(
                                "SEND",
                                "a\0b",
                                "destination:/queue/q",
                                "content-length:3",
                                "a\\c:\\n",
                                "expiration:50",
                                "receipt:1")
                        + PAUSE
                        + frame("NACK", "", "id:" + ack, "requeue:false", "x-error:e")
                        + frame("DISCONNECT", "", "receipt:2"),
                login("1.1")
                        + frame(
                                "SUBSCRIBE",
                                "",
                                "id:s",
                                "destination:/topic/a.#",
                                "ack:client",
                                "durable:true",
                                "selector:n > 1")
                        + frame(
                                "SEND",
                                "",
                                "destination:/exchange/amq.topic/a.b",
                                "n:2",
                                "reply-to:/temp-queue/r",
                                "priority:1")
                        + PAUSE
                        + frame("BEGIN", "", "transaction:t")
                        + frame("ACK", "", "message-id:" + ack, "transaction:t")
                        + frame("SEND", "x", "destination:/amq/queue/q", "transaction:t", "x-deliver-after:5")
                        + frame("COMMIT", "", "transaction:t", "receipt:1")
                        + frame("UNSUBSCRIBE", "", "id:s", "durable:true"),
                login("1.0")
                        + frame(
                                "SEND",
                                "x",
                                "destination:/queue/s",
                                "x-queue-type:stream",
                                "timestamp:1",
                                "persistent:true",
                                "x-death:a",
                                "CC:b")
                        + frame("SUBSCRIBE", "", "destination:/amq/queue/s", "x-stream-offset:offset=0", "x-priority:1")
                        + frame(
                                "SUBSCRIBE",
                                "",
                                "destination:/exchange/amq.fanout",
                                "x-queue-name:f",
                                "x-source-stream:s",
                                "x-ordered-groups:true"));
    }

    private static String login(String version) {
        return frame(
                        "CONNECT",
                        "",
                        "login:guest",
                        "passcode:guest",
                        "host:/",
                        "heart-beat:0,0",
                        "accept-version:" + version)
                + PAUSE;
    }
}
