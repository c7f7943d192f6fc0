package io.millrace.protocol.amqp10;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.command.access.Principal;
import io.millrace.message.Value;
import io.millrace.node.Authenticator;
import io.millrace.node.Peers;
import io.millrace.tls.Secured;
import io.netty.channel.Channel;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.security.SaslChallenge;
import org.apache.qpid.protonj2.types.security.SaslCode;
import org.apache.qpid.protonj2.types.security.SaslInit;
import org.apache.qpid.protonj2.types.security.SaslMechanisms;
import org.apache.qpid.protonj2.types.security.SaslOutcome;
import org.apache.qpid.protonj2.types.security.SaslResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection's start, up to where it may send its {@code open}: protocol headers and SASL. */
final class Login {
    private static final Logger LOG = LoggerFactory.getLogger(Login.class);
    private static final String PLAIN = "PLAIN";
    private static final String ANONYMOUS = "ANONYMOUS";
    private static final String EXTERNAL = "EXTERNAL";

    /** What Azure's SDK for .NET calls an anonymous login that a token follows. It knows no other. */
    private static final String TOKEN_FOLLOWS = "MSSBCBS";

    private enum Step {
        FIRST_HEADER,
        INIT,
        RESPONSE,
        CHECK,
        SECOND_HEADER,
        DONE
    }

    private final Authenticator authenticator;
    private final Amqp10Connection connection;
    private final FrameWriter out;
    private final @Nullable String certifiedName;

    private ClientDetails details;
    private Step step = Step.FIRST_HEADER;
    private @Nullable Principal user;

    Login(Authenticator authenticator, Amqp10Connection connection, Channel socket, FrameWriter out) {
        this.authenticator = authenticator;
        this.connection = connection;
        this.out = out;
        this.certifiedName = Secured.clientName(socket);
        this.details = Peers.details("AMQP 1.0", socket.remoteAddress(), socket.localAddress())
                .withFact("ssl", Value.of(Secured.isOn(socket)));
    }

    boolean expectsHeader() {
        return step == Step.FIRST_HEADER || step == Step.SECOND_HEADER;
    }

    boolean isChecking() {
        return step == Step.CHECK;
    }

    boolean isDone() {
        return step == Step.DONE;
    }

    ClientDetails details() {
        return details;
    }

    Principal user() {
        return requireNonNull(user);
    }

    void onHeader(long header) {
        if (step == Step.SECOND_HEADER) {
            out.header(FrameReader.AMQP_HEADER);
            if (header != FrameReader.AMQP_HEADER) {
                throw Condition.FRAMING_ERROR.because("the header of AMQP 1.0 must follow SASL");
            }
            step = Step.DONE;
        } else if (header == FrameReader.SASL_HEADER) {
            out.header(header);
            Stream<String> offered = Stream.of(EXTERNAL, PLAIN, ANONYMOUS, TOKEN_FOLLOWS)
                    .filter(name -> certifiedName != null || !name.equals(EXTERNAL));
            out.sasl(new SaslMechanisms()
                    .setSaslServerMechanisms(offered.map(Symbol::valueOf).toArray(Symbol[]::new)));
            step = Step.INIT;
        } else {
            admitWithoutSasl();
        }
    }

    void onSasl(@Nullable Object frame) {
        if (step == Step.INIT && frame instanceof SaslInit init) {
            String mechanism = String.valueOf(init.getMechanism());
            details = details.withFact("auth_mechanism", Value.of(mechanism));
            if (mechanism.equals(PLAIN) && init.getInitialResponse() == null) {
                out.sasl(new SaslChallenge().setChallenge(new Binary(new byte[0])));
                step = Step.RESPONSE;
            } else {
                answer(check(mechanism, init.getInitialResponse()));
            }
        } else if (step == Step.RESPONSE && frame instanceof SaslResponse response) {
            answer(check(PLAIN, response.getResponse()));
        } else {
            throw Condition.ILLEGAL_STATE.because("a SASL frame is out of turn");
        }
    }

    private CompletableFuture<Principal> check(String mechanism, @Nullable ProtonBuffer response) {
        if (mechanism.equals(ANONYMOUS) || mechanism.equals(TOKEN_FOLLOWS)) {
            return authenticator.guest(details);
        }
        if (mechanism.equals(EXTERNAL) && certifiedName != null) {
            return authenticator.certificate(certifiedName, details);
        }
        String[] parts = response == null ? new String[0] : new String(Codec.toArray(response), UTF_8).split("\0", -1);
        return mechanism.equals(PLAIN) && parts.length == 3 && (parts[0].isEmpty() || parts[0].equals(parts[1]))
                ? authenticator.password(parts[1], parts[2], details)
                : failedFuture(Condition.UNAUTHORIZED.because(
                        "the SASL mechanism is not offered, or its response is malformed"));
    }

    private void answer(CompletableFuture<Principal> verdict) {
        step = Step.CHECK;
        var unused = connection.onLoop(verdict).whenComplete((principal, failure) -> {
            if (failure == null) {
                user = principal;
                step = Step.SECOND_HEADER;
                out.sasl(new SaslOutcome().setCode(SaslCode.OK));
            } else {
                AmqpException refusal = AmqpException.of(failure);
                out.sasl(new SaslOutcome()
                        .setCode(refusal.condition() == Condition.UNAUTHORIZED ? SaslCode.AUTH : SaslCode.SYS_TEMP));
                giveUp(refusal.text());
            }
        });
    }

    /** Where guest may not log in, the answering header tells the client that it needs SASL. */
    private void admitWithoutSasl() {
        step = Step.CHECK;
        var unused = connection.onLoop(authenticator.guest(details)).whenComplete((principal, failure) -> {
            out.header(failure == null ? FrameReader.AMQP_HEADER : FrameReader.SASL_HEADER);
            if (failure == null) {
                user = principal;
                step = Step.DONE;
            } else {
                giveUp("it must log in, with SASL");
            }
        });
    }

    private void giveUp(String why) {
        LOG.warn("Closing {}: {}", details.describe(), why);
        connection.hangUp();
    }
}
