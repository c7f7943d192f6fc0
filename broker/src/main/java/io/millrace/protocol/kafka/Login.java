package io.millrace.protocol.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.command.access.Principal;
import io.millrace.message.Value;
import io.millrace.node.Peers;
import io.millrace.protocol.kafka.api.Apis;
import io.millrace.protocol.kafka.metadata.MetadataApis;
import io.millrace.tls.Secured;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.jspecify.annotations.Nullable;

/**
 * A connection's requests until it is known whose they are. Every listener takes SASL. Where it is not required, a client that
 * asks for anything else is known by its certificate, or has no credentials.
 */
final class Login {
    private static final int MAX_NAME_LENGTH = 255;

    private final KafkaServer server;
    private final Channel socket;
    private final boolean requiresSasl;
    private final Runnable wake;
    private ClientDetails details;
    private @Nullable Mechanism mechanism;

    /** After the oldest form of the handshake, tokens and their answers have only a size in front. */
    private boolean hasBareTokens;

    private @Nullable CompletableFuture<Mechanism.Step> step;

    /** Of the request that the step answers, if there is one. */
    private @Nullable RequestHeader asking;

    private @Nullable Principal user;

    Login(KafkaServer server, Channel socket, boolean requiresSasl, Runnable wake) {
        this.server = server;
        this.socket = socket;
        this.requiresSasl = requiresSasl;
        this.wake = wake;
        this.details = Peers.details("Kafka", socket.remoteAddress(), socket.localAddress())
                .withFact("ssl", Value.of(Secured.isOn(socket)));
    }

    /** So that they are advertised. Here they come only after the login. */
    static void addTo(Apis apis) {
        for (ApiKeys key : List.of(ApiKeys.SASL_HANDSHAKE, ApiKeys.SASL_AUTHENTICATE)) {
            apis.serve(key, ApiMessage.class, (call, request) -> {
                throw Errors.ILLEGAL_SASL_STATE.exception("the connection has logged in already");
            });
        }
    }

    /** Takes the requests that belong to the login, and returns whether it is complete. A refusal is thrown. */
    boolean proceed(RequestReader in) {
        while (user == null && socket.isWritable() && (step == null ? takeRequest(in) : finish(step))) {
            socket.flush();
        }
        return user != null;
    }

    /** Whether the client owes a proof, for which it has only so long. */
    boolean awaitsProof() {
        return user == null && (requiresSasl || mechanism != null);
    }

    boolean isBeingChecked() {
        return step != null;
    }

    Connect connect() {
        return new Connect(server.settings().virtualHost(), requireNonNull(user), details);
    }

    private boolean takeRequest(RequestReader in) {
        int key = in.nextKey();
        if (key < 0) {
            return false;
        }
        boolean isExpected = hasBareTokens
                || (mechanism != null
                        ? key == ApiKeys.SASL_AUTHENTICATE.id
                        : key == ApiKeys.API_VERSIONS.id || key == ApiKeys.SASL_HANDSHAKE.id);
        if (!isExpected) {
            if (awaitsProof()) {
                throw new BadRequestException("it must log in by SASL first");
            }
            await(withoutSasl().thenApply(known -> new Mechanism.Step(new byte[0], known)));
            return true;
        }
        ByteBuf request = in.peekSmall(hasBareTokens);
        if (request == null) {
            return false;
        }
        if (hasBareTokens) {
            await(requireNonNull(mechanism).take(ByteBufUtil.getBytes(request)));
        } else {
            answer(request.nioBuffer());
        }
        in.finishSmall();
        return true;
    }

    private CompletableFuture<Principal> withoutSasl() {
        String name = Secured.clientName(socket);
        if (name != null) {
            details = details.withFact("auth_mechanism", Value.of("EXTERNAL"));
            return server.authenticator().certificate(name, details);
        }
        return server.settings().allowsAnonymous()
                ? completedFuture(Principal.ANONYMOUS)
                : server.authenticator().guest(details);
    }

    private void answer(ByteBuffer bytes) {
        RequestHeader header = Pipeline.header(bytes);
        if (server.apis().handler(header.apiKey(), header.apiVersion()) == null) {
            if (header.apiKey() != ApiKeys.API_VERSIONS) {
                throw new BadRequestException(
                        header.apiKey().name + " version " + header.apiVersion() + " is not supported");
            }
            var unused = ResponseWriter.write(socket, header.toResponseHeader(), Apis.versionsToTry(), (short) 0);
            return;
        }
        String client = header.clientId();
        details = details.withName(client.substring(0, Math.min(client.length(), MAX_NAME_LENGTH)));
        AbstractRequest request = Pipeline.body(header, bytes);
        if (request.data() instanceof SaslAuthenticateRequestData token) {
            asking = header;
            await(requireNonNull(mechanism).take(token.authBytes()));
        } else if (request.data() instanceof SaslHandshakeRequestData handshake) {
            choose(header, handshake.mechanism());
        } else {
            try {
                send(
                        header,
                        MetadataApis.versions(
                                server.apis(), server.node(), header.apiVersion(), (ApiVersionsRequestData)
                                        request.data()));
            } catch (ApiException e) {
                send(header, Pipeline.errorResponse(request, e));
            }
        }
    }

    private void choose(RequestHeader header, String name) {
        List<String> offered = server.settings().saslMechanisms();
        Errors error = offered.contains(name) ? Errors.NONE : Errors.UNSUPPORTED_SASL_MECHANISM;
        send(header, new SaslHandshakeResponseData().setErrorCode(error.code()).setMechanisms(offered));
        if (error != Errors.NONE) {
            throw new BadRequestException(
                    "it asked for the SASL mechanism " + name + ", which is not one of " + offered);
        }
        details = details.withFact("auth_mechanism", Value.of(name));
        mechanism = Mechanism.named(name, server.authenticator(), details);
        hasBareTokens = header.apiVersion() == 0;
    }

    private void await(CompletableFuture<Mechanism.Step> check) {
        step = check.thenApply(next -> {
            if (next.user() != null) {
                server.authenticator()
                        .requireEntry(next.user(), server.settings().virtualHost());
            }
            return next;
        });
        if (!step.isDone()) {
            var unused = step.whenComplete((next, failure) -> wake.run());
        }
    }

    private boolean finish(CompletableFuture<Mechanism.Step> check) {
        if (!check.isDone()) {
            return false;
        }
        Mechanism.Step done;
        try {
            done = check.join();
        } catch (CompletionException e) {
            // Clients give up for good on this error, so a login that could not be checked only loses its connection.
            if (asking != null
                    && e.getCause() instanceof RefusedException refused
                    && refused.refusal().reason() == Refusal.Reason.ACCESS_REFUSED) {
                send(
                        asking,
                        new SaslAuthenticateResponseData()
                                .setErrorCode(Errors.SASL_AUTHENTICATION_FAILED.code())
                                .setErrorMessage("Authentication failed: "
                                        + refused.refusal().text()));
            }
            throw e;
        }
        if (asking != null) {
            send(
                    asking,
                    new SaslAuthenticateResponseData().setErrorMessage(null).setAuthBytes(done.answer()));
        } else if (hasBareTokens) {
            var unused = socket.write(
                    socket.alloc().buffer().writeInt(done.answer().length).writeBytes(done.answer()));
        }
        step = null;
        user = done.user();
        return true;
    }

    private void send(RequestHeader header, ApiMessage response) {
        var unused = ResponseWriter.write(socket, header.toResponseHeader(), response, header.apiVersion());
    }
}
