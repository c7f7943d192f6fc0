package io.millrace.protocol.kafka;

import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.command.access.ScramCredential;
import io.millrace.node.Authenticator;
import io.millrace.protocol.kafka.api.KafkaSettings;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The server's side of one SASL exchange. */
interface Mechanism {
    /** Without a user, the client has more to prove. */
    record Step(byte[] answer, @Nullable Principal user) {}

    /** The future fails with a refusal. */
    CompletableFuture<Step> take(byte[] token);

    /** The name is one of {@link KafkaSettings#SASL_MECHANISMS}. */
    static Mechanism named(String name, Authenticator authenticator, ClientDetails from) {
        for (ScramCredential.Mechanism scram : ScramCredential.Mechanism.values()) {
            if (scram.label().equals(name)) {
                return new Scram(scram, authenticator, from);
            }
        }
        return token -> authenticator.plain(token, from).thenApply(user -> new Step(new byte[0], user));
    }
}
