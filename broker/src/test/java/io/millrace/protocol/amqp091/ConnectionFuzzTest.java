package io.millrace.protocol.amqp091;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.amqp091.FieldWriter;
import io.millrace.protocol.amqp091.SteppedBroker.Peer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** A build runs the seeds. To fuzz: {@code JAZZER_FUZZ=1 mvn test -Dtest=ConnectionFuzzTest}. */
class ConnectionFuzzTest {
    private static SteppedBroker broker;

    @BeforeAll
    static void start(@TempDir Path folder) {
        broker = new SteppedBroker(folder);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    /** Input that starts like a protocol header is a whole connection, and any other follows a login. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void anyBytesGetWholeFramesAndNoHangUpWithoutAWord(byte[] input) throws IOException {
        boolean fromTheStart = input != null && input.length > 0 && input[0] == 'A';
        try (Peer peer = fromTheStart ? broker.connect() : broker.open(0)) {
            List<String> answers = peer.send(input == null ? new byte[0] : input);

            // An internal error closes the socket at once. So does a failed login, for a client that asked for no more.
            if (!peer.isOpen() && !answers.equals(List.of("connection.start"))) {
                assertThat(answers).last().asString().matches("(?s)protocol header|connection\\.close.*");
            }
        }
        broker.pass(Duration.ofMillis(10));
    }

    static Stream<byte[]> seeds() {
        Fields arguments = Fields.EMPTY
                .with("x-message-ttl", Value.of(5))
                .with("x-max-length", Value.of(2))
                .with("x-dead-letter-exchange", Value.of("amq.headers"));
        Fields headers = Fields.EMPTY.with("CC", new Value.Array(List.of(Value.of("q"))));
        byte[] message = Frame.bytes(
                Frame.declare("q", arguments),
                Frame.consume("q", "tag"),
                Frame.publish(1, "q"),
                Frame.header(
                        1, 3, new FieldWriter().uint16(0x2100).table(headers).shortString("10")),
                Frame.body(1, 3));
        Frame nack =
                Frame.method(1, Method.BASIC_NACK, new FieldWriter().int64(0).octet(1));
        return Stream.of(
                Frame.concat(Frame.opening(0), Frame.bytes(Frame.close(0))),
                Frame.concat(message, Frame.bytes(nack, Frame.close(1), Frame.openChannel(1))),
                Frame.concat(Frame.bytes(Frame.method(1, Method.CONFIRM_SELECT, new FieldWriter().octet(0))), message),
                Frame.concat(
                        Frame.concat(Frame.bytes(Frame.method(1, Method.TX_SELECT)), message),
                        Frame.bytes(Frame.method(1, Method.TX_COMMIT), nack, Frame.method(1, Method.TX_ROLLBACK))),
                Frame.bytes(
                        Frame.about(
                                "x",
                                Method.EXCHANGE_DECLARE,
                                new FieldWriter().shortString("topic").octet(0).table(Fields.EMPTY)),
                        Frame.declare("r", Fields.EMPTY),
                        Frame.about(
                                "r",
                                Method.QUEUE_BIND,
                                new FieldWriter()
                                        .shortString("x")
                                        .shortString("#.a")
                                        .octet(0)
                                        .table(headers)),
                        Frame.about("r", Method.BASIC_GET, new FieldWriter().octet(0)),
                        Frame.about("r", Method.QUEUE_DELETE, new FieldWriter().octet(0))));
    }
}
