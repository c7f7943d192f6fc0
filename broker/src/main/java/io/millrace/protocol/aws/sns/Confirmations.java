package io.millrace.protocol.aws.sns;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.access.Principal;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.node.Node;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.Input;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The link that a webhook is sent has no signature. The secret token in it is its proof. */
public final class Confirmations {
    private Confirmations() {}

    public static boolean isLink(Input query) {
        String token = query.text("Token");
        return "ConfirmSubscription".equals(query.text("Action")) && token != null && !token.isEmpty();
    }

    /** Checks the token without a client of the engine, so that a wrong one takes up no connection and learns of no topic. */
    public static CompletableFuture<Principal> admit(Node node, AwsSettings settings, Input link) {
        String token = SnsErrors.required(link, "Token");
        String name = settings.resourceOf(Sns.NAME, SnsErrors.required(link, Arns.TOPIC));
        return node.query(
                        settings.virtualHost(),
                        host -> Optional.ofNullable(name).map(host.topics()::find))
                .thenApply(topic -> {
                    var unused = require(topic.orElseThrow(() -> SnsErrors.invalid("Token")), token);
                    return Principal.ANONYMOUS;
                });
    }

    static SubscriptionState require(TopicState topic, String token) {
        byte[] given = token.getBytes(UTF_8);
        return topic.subscriptions().values().stream()
                .filter(each -> MessageDigest.isEqual(
                        given, SubscriptionAttributes.token(each).getBytes(UTF_8)))
                .findFirst()
                .orElseThrow(() -> SnsErrors.invalid("Token"));
    }
}
