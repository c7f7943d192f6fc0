package io.millrace.protocol.amqp10;

import static io.millrace.protocol.amqp10.Frames.concat;
import static io.millrace.protocol.amqp10.Frames.encode;
import static io.millrace.protocol.amqp10.Frames.frame;
import static io.millrace.protocol.amqp10.Frames.sender;
import static io.millrace.protocol.amqp10.Frames.transfer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.security.SaslMechanisms;
import org.apache.qpid.protonj2.types.security.SaslOutcome;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each mistake ends as little as it can, and says why. */
class BadInputTest extends ClientFixture {
    private static final AmqpValue<String> BODY = new AmqpValue<>("m");

    @AfterEach
    void anotherClientGoesOn() throws Exception {
        send("bystander", "m");
    }

    static Stream<Arguments> badFrames() {
        return Stream.of(
                arguments("framing-error .* larger than the maximum of 131072", hex("7fffffff 02000000")),
                arguments("framing-error .* starts outside it", hex("00000008 01000000")),
                arguments("framing-error .* out of turn", Frames.around(FrameReader.SASL_FRAME, hex("40"))),
                arguments("decode-error .* must start with a performative", frame("text")),
                arguments("decode-error .*", amqp(hex("005312 d0 7fffffff 7fffffff"))),
                arguments("decode-error .*", amqp(hex("f0 00000005 7fffffff 40"))),
                arguments("decode-error .*", amqp(arraysOfNothing())),
                arguments("decode-error .* nest deeper than 32", frame(nested(40))),
                arguments("decode-error .* nest deeper than 32", amqp(new byte[100_000])),
                arguments("illegal-state a second open or begin", frame(new Open().setContainerId("again"))),
                arguments("illegal-state channel 7 has no session", hex("0000000c 02000007 00531745")),
                arguments("unattached-handle .* 3", frame(transfer(3, 0), BODY)),
                arguments("limit-exceeded an attach may take .*", frame(sender(0, "x".repeat(40_000)))),
                arguments("handle-in-use .*", concat(frame(sender(0, null)), frame(sender(0, null)))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badFrames")
    void aBadFrameEndsItsConnection(String error, byte[] frames) throws IOException {
        try (RawClient client = open()) {
            client.write(frames);
            assertThat(show(client.await(Close.class).getError())).matches("amqp:.*" + error);
        }
    }

    static Stream<byte[]> badLogins() {
        return Stream.of(
                hex("00002001 02010000"),
                frame(new Open().setContainerId("early")),
                Frames.around(FrameReader.SASL_FRAME, new byte[8_000]),
                Frames.around(FrameReader.SASL_FRAME, hex("f0 00000005 7fffffff 40")));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("badLogins")
    void aBadFrameBeforeTheLoginClosesTheSocket(byte[] frame) throws IOException {
        try (RawClient client = new RawClient(server, Frames.SASL_HEADER)) {
            client.await(SaslMechanisms.class);
            client.write(frame);
            assertThatThrownBy(() -> client.await(SaslOutcome.class)).isInstanceOf(EOFException.class);
        }
    }

    static Stream<Arguments> badMessages() {
        return Stream.of(
                arguments("must consist of sections", encode("bare")),
                arguments("repeated or out of order", encode(BODY, new Header())),
                arguments("cut short", hex("005375 b0 7fffffff")),
                arguments("wrong count", hex("005374 d1 00000004 7ffffffe")),
                arguments("nest deeper than 32", encode(new ApplicationProperties(Map.of("a", nested(40))), BODY)),
                arguments("nest deeper than 32", concat(hex("005377"), new byte[100_000])),
                arguments("x-opt-delivery-time", encode(annotation("x-opt-delivery-time", "soon"), BODY)),
                arguments("x-cc must be a list", encode(annotation("x-cc", 5), BODY)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badMessages")
    void aBadMessageIsRejectedAndItsLinkGoesOn(String cause, byte[] message) throws IOException {
        try (RawClient client = open()) {
            client.attach(sender(0, name));
            client.write(amqp(concat(encode(transfer(0, 0)), message)));
            assertThat(client.await(Disposition.class).getState())
                    .isInstanceOfSatisfying(
                            Rejected.class,
                            rejected -> assertThat(show(rejected.getError())).contains(cause));

            client.send(transfer(0, 1), BODY);
            assertThat(client.await(Disposition.class).getState()).isInstanceOf(Accepted.class);
            assertThat(channel.messageCount(name)).isOne();
        }
    }

    static Stream<String> badSelectors() {
        return Stream.of("a = ", "a = '" + "x".repeat(5_000) + "'", "(".repeat(1_000) + "a = 1" + ")".repeat(1_000));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("badSelectors")
    void aBadSelectorRefusesItsLink(String selector) throws IOException {
        Object filter = new UnknownDescribedType(Symbol.valueOf("apache.org:selector-filter:string"), selector);
        try (RawClient client = open()) {
            client.send(
                    Frames.receiver(0, new Source().setAddress(name).setFilter(Map.of(Symbol.valueOf("f"), filter))));
            assertThat(show(client.await(Detach.class).getError())).startsWith("amqp:invalid-field invalid selector");
        }
    }

    private RawClient open() throws IOException {
        return new RawClient(server, Frames.opening(new Open()));
    }

    /** 10,000 arrays, each of which claims as many nulls as there are bytes after it. A null takes none. */
    private static byte[] arraysOfNothing() {
        int count = 10_000;
        ByteBuffer bytes = ByteBuffer.allocate(9 + 10 * count);
        bytes.put((byte) 0xD0).putInt(4 + 10 * count).putInt(count);
        while (bytes.hasRemaining()) {
            bytes.put((byte) 0xF0).putInt(5).putInt(bytes.remaining() - 4).put((byte) 0x40);
        }
        return bytes.array();
    }

    private static MessageAnnotations annotation(String key, Object value) {
        return new MessageAnnotations(Map.of(Symbol.valueOf(key), value));
    }

    private static Object nested(int depth) {
        return depth == 0 ? "core" : List.of(nested(depth - 1));
    }

    private static byte[] amqp(byte[] body) {
        return Frames.around(FrameReader.AMQP_FRAME, body);
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    private static String show(ErrorCondition error) {
        return error.getCondition() + " " + error.getDescription();
    }
}
