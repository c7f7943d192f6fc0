package io.millrace.protocol.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.amqp091.FieldWriter;
import io.millrace.server.TestServer;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest extends ClientFixture {
    @AfterEach
    void otherConnectionsGoOn() throws Exception {
        String queue = queue();
        publish(queue, "still here");
        assertThat(drain(queue)).containsExactly("still here");
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET / HTTP/1.1\r\n\r\n", "AMQP\2\1\0\0", "AMQP\1\1\10\0"})
    void anotherProtocolIsAnsweredWithOurHeader(String greeting) throws Exception {
        try (RawClient client = new RawClient(server)) {
            client.send(greeting.getBytes(UTF_8));

            assertThat(client.readToEnd()).isEqualTo(Frame.PROTOCOL_HEADER);
        }
    }

    @Test
    void allThatAClientSentIsTakenAlthoughItLeftWithoutClosing() throws Exception {
        String queue = queue();
        Frame[] burst = Stream.generate(() -> Stream.of(Frame.publish(1, queue), Frame.header(1, 0)))
                .limit(100_000)
                .flatMap(frames -> frames)
                .toArray(Frame[]::new);
        try (RawClient client = RawClient.opened(server, 0)) {
            client.send(burst);
        }

        eventually(() -> waiting(queue) == 100_000);
    }

    @ParameterizedTest
    @MethodSource
    void aMalformedFrameClosesItsConnectionAndSaysWhy(byte[] input, int code, String text) throws Exception {
        try (RawClient client = RawClient.opened(server, 0)) {
            client.send(input);

            assertThat(client.next()).startsWith("connection.close " + code).contains(text);
        }
    }

    static Stream<Arguments> aMalformedFrameClosesItsConnectionAndSaysWhy() {
        Frame publish = Frame.publish(1, "q");
        FieldWriter unknownType = new FieldWriter().uint16(0x2000).longString(new byte[] {1, 'k', '?'});
        FieldWriter badName = new FieldWriter().uint16(0).octet(1).octet(0xFF).octet(0);
        return Stream.of(
                argumentSet("frame type", new byte[] {9, 0, 0, 0, 0, 0, 0}, 501, "unknown frame type 9"),
                argumentSet("frame length", new byte[] {1, 0, 1, -1, -1, -1, -1}, 501, "4294967295 bytes"),
                argumentSet("frame end", new byte[] {8, 0, 0, 0, 0, 0, 0, 0}, 501, "frame end"),
                bad(501, "past the end", Frame.method(1, Method.QUEUE_DECLARE)),
                bad(501, "not valid UTF-8", Frame.method(1, Method.QUEUE_PURGE, badName)),
                bad(501, "nest deeper than 64", Frame.declare("q", nested(65))),
                bad(501, "longer than the 1 bytes", publish, Frame.header(1, 1), Frame.body(1, 2)),
                bad(501, "properties", publish, Frame.header(1, 0, new FieldWriter().uint16(0x8000))),
                bad(501, "unknown field type", publish, Frame.header(1, 0, unknownType)),
                bad(503, "connection.tune-ok", Frame.tuneOk(0, 0, 0)),
                bad(503, "basic.deliver", Frame.method(1, Method.BASIC_DELIVER)),
                bad(504, "expected 'channel.open'", Frame.publish(2, "q")),
                bad(505, "got content body", Frame.body(1, 1)),
                bad(505, "expected content header", publish, publish),
                bad(505, "channel 0", Frame.body(0, 1)),
                bad(540, "unknown method 99 of class 60", new Frame(Frames.METHOD, 1, new byte[] {0, 60, 0, 99})),
                bad(
                        540,
                        "immediate",
                        Frame.about(
                                "",
                                Method.BASIC_PUBLISH,
                                new FieldWriter().shortString("q").octet(2))),
                bad(540, "active=false", Frame.method(1, Method.CHANNEL_FLOW, new FieldWriter().octet(0))),
                bad(540, "requeue=false", Frame.method(1, Method.BASIC_RECOVER, new FieldWriter().octet(0))),
                bad(
                        540,
                        "prefetch_size",
                        Frame.method(
                                1,
                                Method.BASIC_QOS,
                                new FieldWriter().uint32(1).uint16(0).octet(0))));
    }

    @Test
    void theDeepestAllowedArgumentsSurviveARestart() throws Exception {
        try (RawClient client = RawClient.opened(server, 0)) {
            client.send(Frame.declare("deep", nested(Value.MAX_DEPTH)));
            assertThat(client.next()).isEqualTo("queue.declare-ok");
        }
        server.restart();
        connect();

        assertThat(waiting("deep")).isZero();
    }

    @Test
    void aHugeBodyIsRefusedByItsHeader() throws Exception {
        try (RawClient client = RawClient.opened(server, 0)) {
            client.send(Frame.publish(1, "q"), Frame.header(1, -1));

            assertThat(client.next()).startsWith("channel.close 406").contains("size 18446744073709551615");
        }
    }

    @Test
    void nothingWorksBeforeTheLogin() throws Exception {
        try (RawClient client = new RawClient(server)) {
            client.send(Frame.concat(Frame.PROTOCOL_HEADER, Frame.bytes(Frame.openChannel(1))));

            assertThat(client.next()).isEqualTo("connection.start");
            assertThat(client.next()).startsWith("connection.close 504");
        }
    }

    @Test
    void randomBytesAreAFrameError() throws Exception {
        for (int seed = 0; seed < 20; seed++) {
            byte[] noise = new byte[1000];
            new Random(seed).nextBytes(noise);
            try (RawClient client = RawClient.opened(server, 0)) {
                client.send(noise);

                assertThat(client.next()).startsWith("connection.close 501");
            }
        }
    }

    @Test
    void aClientThatIgnoresTheCloseIsDropped() throws Exception {
        try (RawClient client = RawClient.opened(server, 0)) {
            client.send(Frame.body(0, 1));
            client.skipTo("connection.close");

            assertThat(client.readToEnd()).isEmpty();
        }
    }

    @Test
    void aHandshakeThatTakesTooLongIsCutOff(@TempDir Path data) throws Exception {
        try (TestServer impatient = new TestServer(data, "amqp.handshake-timeout=100ms");
                RawClient client = new RawClient(impatient)) {
            assertThat(client.readToEnd()).isEmpty();
        }
    }

    private static Arguments bad(int code, String text, Frame... frames) {
        return argumentSet(text, Frame.bytes(frames), code, text);
    }

    private static Fields nested(int depth) {
        return depth == 0 ? Fields.EMPTY : Fields.EMPTY.with("in", nested(depth - 1));
    }
}
