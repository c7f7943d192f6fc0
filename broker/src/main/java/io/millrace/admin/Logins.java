package io.millrace.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.command.access.Tag;
import io.millrace.node.Authenticator;
import io.millrace.node.access.Browsers;
import io.millrace.node.access.LoginSettings;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Finds the user of a request: by HTTP's Basic login in UTF-8, the console's cookie, or a client certificate. */
final class Logins {
    private static final String SCHEME = "Basic ";

    /** No form or link can set it, and another site's script only with our leave. */
    private static final String SCRIPT_HEADER = "x-requested-with";

    private final Authenticator authenticator;
    private final Cookies cookies = new Cookies();

    Logins(Authenticator authenticator) {
        this.authenticator = authenticator;
    }

    Cookies cookies() {
        return cookies;
    }

    /** The future gives the request with its user, or fails with an {@link HttpRefusal}. */
    CompletableFuture<Request> require(Request request, Tag tag) {
        requireOwnSite(request);
        return admit(request, identify(request), tag);
    }

    /** The same for a login that the request carries in its body. */
    CompletableFuture<Request> require(Request request, String user, String password) {
        requireOwnSite(request);
        return admit(request, password(request, user, password), Tag.MANAGEMENT);
    }

    static void requireOwnSite(Request request) {
        if (Browsers.isFromAnotherSite(request.head().headers())) {
            throw new HttpRefusal(HttpResponseStatus.FORBIDDEN, "another site's page may not use this API");
        }
    }

    private static CompletableFuture<Request> admit(Request request, CompletableFuture<Principal> login, Tag tag) {
        return login.thenApply(request::by).handle((known, failure) -> {
            if (failure == null && known.has(tag)) {
                return known;
            } else if (failure == null) {
                throw HttpRefusal.notAuthorised("user '" + known.user().name() + "' lacks the tag " + tag.label());
            } else if (failure.getCause() instanceof RefusedException refused) {
                throw refused.refusal().reason() == Refusal.Reason.ACCESS_REFUSED
                        ? challenge(request)
                        : new HttpRefusal(
                                HttpResponseStatus.TOO_MANY_REQUESTS,
                                refused.refusal().text());
            }
            throw new CompletionException(failure);
        });
    }

    private CompletableFuture<Principal> identify(Request request) {
        HttpHeaders headers = request.head().headers();
        String login = decode(headers.get(HttpHeaderNames.AUTHORIZATION, ""));
        int colon = login.indexOf(':');
        if (colon >= 0) {
            return password(request, login.substring(0, colon), login.substring(colon + 1));
        }
        Principal holder = headers.contains(SCRIPT_HEADER) ? cookies.holder(request, authenticator.directory()) : null;
        if (holder != null) {
            return completedFuture(holder);
        }
        String certificateName = request.sender().certificateName();
        if (certificateName == null) {
            throw challenge(request);
        }
        return authenticator.certificate(certificateName, request.sender().details());
    }

    private CompletableFuture<Principal> password(Request request, String user, String password) {
        if (LoginSettings.isGuest(user, password) && !request.sender().isSecure()) {
            String whyForeign =
                    authenticator.browsers().whyForeign(request.head().headers());
            if (whyForeign != null) {
                throw new HttpRefusal(HttpResponseStatus.FORBIDDEN, whyForeign);
            }
        }
        return authenticator.password(user, password, request.sender().details());
    }

    /** A script gets no invitation to Basic, since the browser would answer that with a dialog of its own. */
    private static HttpRefusal challenge(Request request) {
        Response refusal = Response.error(HttpResponseStatus.UNAUTHORIZED, "the login is missing or wrong");
        return new HttpRefusal(
                request.head().headers().contains(SCRIPT_HEADER)
                        ? refusal
                        : refusal.withHeader("www-authenticate", SCHEME + "realm=\"Millrace\", charset=\"UTF-8\""));
    }

    /** Empty if the header holds no Basic login. */
    private static String decode(String header) {
        if (!header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return "";
        }
        try {
            return new String(
                    Base64.getDecoder().decode(header.substring(SCHEME.length()).strip()), UTF_8);
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }
}
