package io.millrace.protocol.amqp091;

import static io.millrace.protocol.amqp091.ReplyCode.ACCESS_REFUSED;
import static io.millrace.protocol.amqp091.ReplyCode.COMMAND_INVALID;
import static io.millrace.protocol.amqp091.ReplyCode.NOT_ALLOWED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.Connect;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.amqp091.FieldReader;
import io.millrace.message.amqp091.FieldWriter;
import io.millrace.node.Authenticator;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The opening of a connection, from the server's greeting to the client's choice of a virtual host. */
final class Handshake {
    private static final int MIN_FRAME_BYTES = 4096;
    private static final List<String> CAPABILITIES = List.of(
            "publisher_confirms",
            "exchange_exchange_bindings",
            "basic.nack",
            "consumer_cancel_notify",
            "connection.blocked",
            "consumer_priorities",
            "authentication_failure_close",
            "per_consumer_qos",
            "direct_reply_to");

    private final AmqpSettings settings;
    private final Authenticator authenticator;
    private final FrameWriter out;
    private final String peer;
    private Method expected = Method.CONNECTION_START_OK;
    private Fields clientCapabilities = Fields.EMPTY;
    private String user = "";
    private int maxChannels;
    private int maxFrameBytes;
    private int heartbeatSeconds;

    Handshake(AmqpSettings settings, Authenticator authenticator, FrameWriter out, String peer) {
        this.peer = peer;
        this.settings = settings;
        this.authenticator = authenticator;
        this.out = out;
    }

    void start() {
        Map<String, Value> capabilities = new LinkedHashMap<>();
        CAPABILITIES.forEach(name -> capabilities.put(name, Value.of(true)));
        Fields properties = Fields.EMPTY
                .with("capabilities", new Fields(capabilities))
                .with("cluster_name", Value.of("millrace"))
                .with("copyright", Value.of("The Millrace authors"))
                .with("information", Value.of("Licensed under the Apache License 2.0"))
                .with("platform", Value.of("Java " + Runtime.version().feature()))
                .with("product", Value.of(settings.product()))
                .with("version", Value.of(settings.version()));
        FieldWriter arguments = new FieldWriter().octet(0).octet(9).table(properties);
        out.method(
                0,
                Method.CONNECTION_START,
                arguments.longString("PLAIN AMQPLAIN".getBytes(UTF_8)).longString("en_US".getBytes(UTF_8)));
    }

    /** Takes the next step, and after the last returns what to ask of the engine. */
    @Nullable
    Connect receive(Method method, FieldReader in) {
        if (method != expected) {
            throw COMMAND_INVALID.because("expected '" + expected + "', got '" + method + "'");
        }
        switch (method) {
            case CONNECTION_START_OK -> logIn(in);
            case CONNECTION_TUNE_OK -> tune(in);
            default -> {
                return new Connect(in.shortString(), user, peer);
            }
        }
        return null;
    }

    boolean clientCan(String capability) {
        return Value.of(true).equals(clientCapabilities.get(capability));
    }

    String user() {
        return user;
    }

    int maxChannels() {
        return maxChannels;
    }

    int maxFrameBytes() {
        return maxFrameBytes;
    }

    int heartbeatSeconds() {
        return heartbeatSeconds;
    }

    private void logIn(FieldReader in) {
        clientCapabilities =
                in.table().get("capabilities") instanceof Fields capabilities ? capabilities : Fields.EMPTY;
        String mechanism = in.shortString();
        List<String> login = credentials(mechanism, in.longString());
        if (login.size() != 2 || !authenticator.accepts(login.get(0), login.get(1))) {
            throw ACCESS_REFUSED.because(
                    "Login was refused using authentication mechanism " + mechanism + ": wrong user name or password");
        }
        user = login.get(0);
        expected = Method.CONNECTION_TUNE_OK;
        out.method(
                0,
                Method.CONNECTION_TUNE,
                new FieldWriter()
                        .uint16(settings.maxChannels())
                        .uint32(settings.maxFrameBytes())
                        .uint16(settings.heartbeatSeconds()));
    }

    /** A user and a password, if the response is well formed. */
    private static List<String> credentials(String mechanism, byte[] response) {
        return switch (mechanism) {
            case "PLAIN" ->
                Arrays.stream(new String(response, UTF_8).split("\0", 3))
                        .skip(1)
                        .toList();
            case "AMQPLAIN" -> {
                Fields fields = new FieldReader(ByteBuffer.wrap(response)).tableContent();
                yield Stream.of("LOGIN", "PASSWORD")
                        .map(fields::get)
                        .filter(Objects::nonNull)
                        .map(Value::toString)
                        .toList();
            }
            default -> throw COMMAND_INVALID.because("unknown authentication mechanism '" + mechanism + "'");
        };
    }

    private void tune(FieldReader in) {
        maxChannels = agree("channel_max", in.uint16(), 1, settings.maxChannels());
        maxFrameBytes = agree("frame_max", in.uint32(), MIN_FRAME_BYTES, settings.maxFrameBytes());
        heartbeatSeconds = in.uint16();
        expected = Method.CONNECTION_OPEN;
    }

    /** A client that says 0 has no limit of its own. */
    private static int agree(String name, long asked, int min, int max) {
        if (asked != 0 && (asked < min || asked > max)) {
            throw NOT_ALLOWED.because(
                    "negotiated " + name + " = " + asked + " is outside the allowed range of " + min + " to " + max);
        }
        return asked == 0 ? max : (int) asked;
    }
}
