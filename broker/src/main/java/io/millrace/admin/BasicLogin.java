package io.millrace.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.node.Authenticator;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Base64;

/** HTTP's Basic login, in UTF-8. */
final class BasicLogin {
    private static final String SCHEME = "Basic ";

    private final Authenticator authenticator;

    BasicLogin(Authenticator authenticator) {
        this.authenticator = authenticator;
    }

    static String header(String user, String password) {
        return SCHEME + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    void require(HttpRequest request) {
        String login = decode(request.headers().get(HttpHeaderNames.AUTHORIZATION, ""));
        int colon = login.indexOf(':');
        if (colon < 0 || !authenticator.accepts(login.substring(0, colon), login.substring(colon + 1))) {
            throw new HttpRefusal(Response.error(HttpResponseStatus.UNAUTHORIZED, "the login is missing or wrong")
                    .withHeader("www-authenticate", SCHEME + "realm=\"Millrace\", charset=\"UTF-8\""));
        }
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
