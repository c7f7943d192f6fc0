package io.millrace.protocol.amqp091;

import static io.millrace.protocol.amqp091.ReplyCode.ACCESS_REFUSED;
import static io.millrace.protocol.amqp091.ReplyCode.COMMAND_INVALID;
import static io.millrace.protocol.amqp091.ReplyCode.NOT_ALLOWED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.command.access.Principal;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.amqp091.FieldReader;
import io.millrace.message.amqp091.FieldWriter;
import io.millrace.node.Authenticator;
import io.millrace.node.Peers;
import io.millrace.tls.Secured;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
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
            "direct_reply_to",
            AmqpServer.STAMPS);

    private final AmqpSettings settings;
    private final Authenticator authenticator;
    private final FrameWriter out;
    private final @Nullable String certificateName;
    private final Runnable wake;
    private ClientDetails details;
    private String mechanism = "";
    private @Nullable CompletableFuture<Principal> login;
    private Method expected = Method.CONNECTION_START_OK;
    private Fields clientCapabilities = Fields.EMPTY;
    private Principal user = Principal.ANONYMOUS;
    private int maxChannels;
    private int maxFrameBytes;
    private int heartbeatSeconds;

    Handshake(AmqpSettings settings, Authenticator authenticator, FrameWriter out, Channel socket, Runnable wake) {
        this.details = Peers.details("AMQP 0-9-1", socket.remoteAddress(), socket.localAddress())
                .withFact("ssl", Value.of(Secured.isOn(socket)));
        this.certificateName = socket.hasAttr(AmqpServer.KNOWN_USER)
                ? socket.attr(AmqpServer.KNOWN_USER).get()
                : Secured.clientName(socket);
        this.wake = wake;
        this.settings = settings;
        this.authenticator = authenticator;
        this.out = out;
    }

    void start(long cluster) {
        Map<String, Value> capabilities = new LinkedHashMap<>();
        CAPABILITIES.forEach(name -> capabilities.put(name, Value.of(true)));
        Fields properties = Fields.EMPTY
                .with("capabilities", new Fields(capabilities))
                .with("cluster_name", Value.of("millrace"))
                .with(AmqpServer.CLUSTER_ID, Value.of(Long.toHexString(cluster)))
                .with("copyright", Value.of("The Millrace authors"))
                .with("information", Value.of("Licensed under the Apache License 2.0"))
                .with("platform", Value.of("Java " + Runtime.version().feature()))
                .with("product", Value.of(settings.product()))
                .with("version", Value.of(settings.version()));
        FieldWriter arguments = new FieldWriter().octet(0).octet(9).table(properties);
        String mechanisms = "PLAIN AMQPLAIN ANONYMOUS" + (certificateName == null ? "" : " EXTERNAL");
        out.method(
                0,
                Method.CONNECTION_START,
                arguments.longString(mechanisms.getBytes(UTF_8)).longString("en_US".getBytes(UTF_8)));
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
                return new Connect(
                        in.shortString(),
                        user,
                        details.withFact("auth_mechanism", Value.of(mechanism))
                                .withFact("timeout", Value.of(heartbeatSeconds))
                                .withFact("frame_max", Value.of(maxFrameBytes))
                                .withFact("channel_max", Value.of(maxChannels)));
            }
        }
        return null;
    }

    boolean clientCan(String capability) {
        return Value.of(true).equals(clientCapabilities.get(capability));
    }

    /** The client's next method has to wait meanwhile. */
    boolean isLoggingIn() {
        return login != null;
    }

    /** Answers the login, once it has been checked. */
    void finishLogin() {
        CompletableFuture<Principal> checked = login;
        if (checked == null || !checked.isDone()) {
            return;
        }
        login = null;
        try {
            user = checked.join();
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof RefusedException refused)) {
                throw e;
            }
            ReplyCode code = refused.refusal().reason() == Refusal.Reason.ACCESS_REFUSED
                    ? ACCESS_REFUSED
                    : ReplyCode.RESOURCE_ERROR;
            throw code.because("Login was refused using authentication mechanism " + mechanism + ": "
                    + refused.refusal().text());
        }
        expected = Method.CONNECTION_TUNE_OK;
        out.method(
                0,
                Method.CONNECTION_TUNE,
                new FieldWriter()
                        .uint16(settings.maxChannels())
                        .uint32(settings.maxFrameBytes())
                        .uint16(settings.heartbeatSeconds()));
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
        Fields properties = in.table();
        clientCapabilities =
                properties.get("capabilities") instanceof Fields capabilities ? capabilities : Fields.EMPTY;
        details = details.withProperties(properties).withName(Objects.toString(properties.get("connection_name"), ""));
        mechanism = in.shortString();
        login = check(in.longString());
        if (login.isDone()) {
            finishLogin();
        } else {
            var unused = login.whenComplete((principal, failure) -> wake.run());
        }
    }

    private CompletableFuture<Principal> check(byte[] response) {
        return switch (mechanism) {
            case "PLAIN" -> authenticator.plain(response, details);
            case "AMQPLAIN" -> {
                Fields fields = new FieldReader(ByteBuffer.wrap(response)).tableContent();
                yield authenticator.password(
                        Objects.toString(fields.get("LOGIN"), ""),
                        Objects.toString(fields.get("PASSWORD"), ""),
                        details);
            }
            case "ANONYMOUS" -> authenticator.guest(details);
            case "EXTERNAL" ->
                certificateName == null
                        ? failedFuture(Refusal.Reason.ACCESS_REFUSED.because("the client has shown no certificate"))
                        : authenticator.certificate(certificateName, details);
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
