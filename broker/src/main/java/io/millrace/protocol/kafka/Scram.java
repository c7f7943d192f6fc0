package io.millrace.protocol.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.command.access.ScramCredential;
import io.millrace.node.Authenticator;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.security.auth.callback.Callback;
import javax.security.sasl.SaslException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.security.scram.ScramCredentialCallback;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.apache.kafka.common.security.scram.internals.ScramMessages;
import org.apache.kafka.common.security.scram.internals.ScramSaslServer;
import org.jspecify.annotations.Nullable;

/** SCRAM (RFC 5802) by Kafka's own implementation, over the credentials of our users. */
final class Scram implements Mechanism {
    private static final int MAX_TOKEN_BYTES = 1_024;

    private final ScramCredential.Mechanism mechanism;
    private final Authenticator authenticator;
    private final ClientDetails from;
    private final ScramSaslServer exchange;
    private String name = "";
    private Authenticator.@Nullable Challenge challenge;

    Scram(ScramCredential.Mechanism mechanism, Authenticator authenticator, ClientDetails from) {
        this.mechanism = mechanism;
        this.authenticator = authenticator;
        this.from = from;
        try {
            this.exchange = new ScramSaslServer(
                    ScramMechanism.forMechanismName(mechanism.label()), Map.of(), this::supplyCredential);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public CompletableFuture<Step> take(byte[] token) {
        // The library matches tokens with patterns that recurse.
        if (token.length > MAX_TOKEN_BYTES) {
            return failedFuture(authenticator.refuse(name, from));
        }
        if (challenge != null) {
            return completedFuture(token).thenApply(this::evaluate);
        }
        try {
            name = ScramFormatter.username(new ScramMessages.ClientFirstMessage(token).saslName());
        } catch (SaslException | IllegalArgumentException malformed) {
            return failedFuture(authenticator.refuse("", from));
        }
        return authenticator.scram(name, mechanism, from).thenApply(found -> {
            challenge = found;
            return evaluate(token);
        });
    }

    private Step evaluate(byte[] token) {
        byte[] answer;
        try {
            answer = exchange.evaluateResponse(token);
        } catch (SaslException | AuthenticationException | IllegalArgumentException wrong) {
            throw authenticator.refuse(name, from);
        }
        return new Step(
                answer, exchange.isComplete() ? requireNonNull(challenge).user() : null);
    }

    private void supplyCredential(Callback[] callbacks) {
        ScramCredential stored = requireNonNull(challenge).credential();
        Base64.Decoder base64 = Base64.getDecoder();
        for (Callback callback : callbacks) {
            if (callback instanceof ScramCredentialCallback wanted) {
                wanted.scramCredential(new org.apache.kafka.common.security.scram.ScramCredential(
                        base64.decode(stored.salt()),
                        base64.decode(stored.storedKey()),
                        base64.decode(stored.serverKey()),
                        stored.iterations()));
            }
        }
    }
}
