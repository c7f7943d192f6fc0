package io.millrace.protocol.aws;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.command.access.AccessKey;
import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.command.access.User;
import io.millrace.node.Authenticator;
import io.millrace.node.access.Browsers;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Finds out whose a request is. SDKs sign even for a server that asks for nothing, so a key that nobody has counts as none. */
record Senders(AwsSettings settings, Authenticator authenticator) {
    /** The future completes on any thread, and fails with an {@link AwsException} or a refusal. */
    CompletableFuture<Principal> identify(HttpRequest head, byte[] body, ClientDetails from, boolean isSecure) {
        return find(head, from, isSecure, (signature, secret) -> signature.check(head, body, secret, Instant.now()));
    }

    /** Fails as {@link #identify} would with any body. A success proves nothing, since a signature covers its body. */
    CompletableFuture<?> screen(HttpRequest head, ClientDetails from, boolean isSecure) {
        return find(head, from, isSecure, (signature, secret) -> signature.checkHead(head, Instant.now()));
    }

    /** A client signs by its own clock, so the checks do not go by the broker's, which a test may move. */
    private CompletableFuture<Principal> find(
            HttpRequest head, ClientDetails from, boolean isSecure, BiConsumer<Signature, String> checkWithSecret) {
        HttpHeaders headers = head.headers();
        if (headers.contains(HttpHeaderNames.ORIGIN) || Browsers.isFromAnotherSite(headers)) {
            throw AwsException.denied("Web pages may not send requests.");
        }
        Signature signature = Signature.of(head);
        boolean takesAnybody = settings.allowsAnonymous() || authenticator.mayHaveGuest(from);
        if (signature == null
                || (takesAnybody && !authenticator.directory().usersByKey().containsKey(signature.keyId()))) {
            return withoutKey(head, signature, from, isSecure).thenApply(this::admit);
        }
        return authenticator
                .find(directory -> directory.usersByKey().get(signature.keyId()))
                .thenApply(owner -> {
                    try {
                        User user = owner.orElseThrow(Senders::unknownKey);
                        AccessKey key = user.keys().stream()
                                .filter(each -> each.id().equals(signature.keyId()))
                                .findFirst()
                                .orElseThrow();
                        checkWithSecret.accept(signature, key.secret());
                        return admit(user.principal());
                    } catch (AwsException e) {
                        var unused = authenticator.refuse(owner.map(User::name).orElse(signature.keyId()), from);
                        throw e;
                    }
                });
    }

    private CompletableFuture<Principal> withoutKey(
            HttpRequest head, @Nullable Signature signature, ClientDetails from, boolean isSecure) {
        CompletableFuture<Principal> user =
                settings.allowsAnonymous() ? completedFuture(Principal.ANONYMOUS) : authenticator.guest(from);
        return user.handle((admitted, failure) -> {
            if (failure != null) {
                throw signature != null
                        ? unknownKey()
                        : new AwsException(
                                403,
                                "MissingAuthenticationToken",
                                "MissingAuthenticationTokenException",
                                "The request must be signed with a user's access key.");
            }
            if (Browsers.mayBeALink(head.headers())) {
                throw AwsException.denied("A browser may not send a request without a signature.");
            }
            String whyForeign = isSecure ? null : authenticator.browsers().whyForeign(head.headers());
            if (whyForeign != null) {
                throw AwsException.denied("Without a user's access key, " + whyForeign + ".");
            }
            return admitted;
        });
    }

    private Principal admit(Principal user) {
        return authenticator.requireEntry(user, settings.virtualHost());
    }

    private static AwsException unknownKey() {
        return new AwsException(
                403, "InvalidClientTokenId", "UnrecognizedClientException", "No user has the request's access key.");
    }
}
