package io.millrace.protocol.stomp;

import static io.millrace.protocol.stomp.StompClient.frame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.protocol.stomp.StompClient.Received;
import io.millrace.server.TestServer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebSocketTest {
    private static TestServer server;

    /** Notes each whole message, and each control frame. */
    private static final class Page implements WebSocket.Listener {
        record Heard(String kind, byte[] bytes) {}

        private final BlockingQueue<Heard> heard = new LinkedBlockingQueue<>();
        private final ByteArrayOutputStream parts = new ByteArrayOutputStream();

        byte[] next(String kind) throws InterruptedException {
            Heard next = requireNonNull(heard.poll(30, TimeUnit.SECONDS));
            assertThat(next.kind()).isEqualTo(kind);
            return next.bytes();
        }

        Received frame(String kind) throws Exception {
            return requireNonNull(Received.read(new ByteArrayInputStream(next(kind))));
        }

        @Override
        public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            return add(socket, "text", UTF_8.encode(text.toString()), last);
        }

        @Override
        public CompletionStage<?> onBinary(WebSocket socket, ByteBuffer bytes, boolean last) {
            return add(socket, "binary", bytes, last);
        }

        @Override
        public CompletionStage<?> onPong(WebSocket socket, ByteBuffer bytes) {
            return add(socket, "pong", bytes, true);
        }

        @Override
        public CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
            return add(socket, "close " + status, ByteBuffer.allocate(0), true);
        }

        private CompletionStage<?> add(WebSocket socket, String kind, ByteBuffer bytes, boolean last) {
            while (bytes.hasRemaining()) {
                parts.write(bytes.get());
            }
            if (last) {
                heard.add(new Heard(kind, parts.toByteArray()));
                parts.reset();
            }
            socket.request(1);
            return CompletableFuture.completedFuture(true);
        }
    }

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data, "stomp.origins=https://shop.example");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void eachFrameIsOneMessageOfTheTypeThatItsBodyAllows() throws Exception {
        Page page = new Page();
        WebSocket socket = HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .subprotocols("v10.stomp", "v12.stomp")
                .buildAsync(URI.create("ws://" + TestServer.HOST + ":" + server.stompPort() + "/ws"), page)
                .join();
        assertThat(socket.getSubprotocol()).isEqualTo("v12.stomp");
        socket.sendText("CONN", false).join();
        socket.sendPing(UTF_8.encode("there?")).join();
        assertThat(page.next("pong")).asString(UTF_8).isEqualTo("there?");
        socket.sendText("ECT\naccept-version:1.2\n\n\0" + frame("SUBSCRIBE", "", "id:s", "destination:/queue/q"), true)
                .join();
        assertThat(page.frame("text").verb()).isEqualTo("CONNECTED");

        socket.sendText(frame("SEND", "é😀", "destination:/queue/q"), true).join();
        assertThat(page.frame("text").text()).isEqualTo("é😀");
        for (int size : List.of(200, 300_000)) {
            byte[] body = new byte[size];
            new Random(1).nextBytes(body);
            socket.sendText("SEND\ndestination:/queue/q\ncontent-length:" + size + "\n\n", true)
                    .join();
            socket.sendBinary(ByteBuffer.wrap(Arrays.copyOf(body, size + 1)), true)
                    .join();
            assertThat(page.frame("binary").body()).isEqualTo(body);
        }

        socket.sendText(frame("SEND", "", "destination:/queue/other", "receipt:last"), true)
                .join();
        socket.sendClose(WebSocket.NORMAL_CLOSURE, "").join();
        assertThat(page.frame("text").verb()).isEqualTo("RECEIPT");
        page.next("close 1000");
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:1, http://127.0.0.1:3000, 101",
        "mq.internal:1, https://mq.internal, 101",
        "localhost:1, https://shop.example, 101",
        "localhost:1, https://other.example, 403",
        "localhost:1, https://shop.example.other.example, 403",
        "other.example:1, http://other.example:1, 403",
        "localhost:1, null, 403"
    })
    void onlyOwnAndListedSitesMayConnect(String host, String origin, int status) throws IOException {
        try (StompClient client = StompClient.open(server.stompPort())) {
            client.write(upgrade("Host: " + host + "\r\nOrigin: " + origin + "\r\n"));
            client.endOutput();

            assertThat(client.rest()).startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void otherRequestsAndUnmaskedFramesAreRefused() throws IOException {
        try (StompClient page = StompClient.open(server.stompPort());
                StompClient unmasked = StompClient.open(server.stompPort())) {
            page.write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n");
            unmasked.write(upgrade("") + "\u0001\u0001x");

            assertThat(page.rest()).startsWith("HTTP/1.1 400").contains("serves STOMP");
            assertThat(unmasked.rest()).contains("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=", "is unmasked");
        }
    }

    @Test
    void aFrameOfAnyLengthMaySplitAtAnyByte() {
        byte[] wire = HexFormat.of()
                .parseHex("82ff0000000000000005" + "37fa213d" + "7f9f4d5158" + "898000000000" + "80fe0001" + "01020304"
                        + "20");
        for (int cut = 0; cut <= wire.length; cut++) {
            WebSocketFrames frames = new WebSocketFrames();
            ByteBuf first = Unpooled.copiedBuffer(wire, 0, cut);
            ByteBuf second = Unpooled.buffer().writeBytes(wire, cut, wire.length - cut);
            frames.unwrap(first);
            frames.unwrap(second);

            assertThat(first.toString(UTF_8) + second.toString(UTF_8)).isEqualTo("Hello!");
            assertThat(frames.takePing()).isEmpty();
        }
    }

    /** With the key from RFC 6455. */
    private static String upgrade(String headers) {
        return "GET /ws HTTP/1.1\r\n" + headers
                + "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n";
    }
}
