package io.millrace.admin;

import io.millrace.engine.command.access.PasswordHash;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.command.access.User;
import io.millrace.engine.view.Directory;
import io.millrace.node.access.Passwords;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The console's logins. They live in this node's memory, and end with their user's password. */
final class Cookies {
    private static final long MAX_IDLE_NANOS = Duration.ofHours(8).toNanos();
    private static final int MAX_PER_USER = 32;
    private static final int MAX_LOGINS = 10_000;
    private static final int TOKEN_BYTES = 32;

    private record Login(Principal user, PasswordHash password, long usedNanos) {}

    /** The one that was used longest ago is first. */
    private final Map<String, Login> byToken = new LinkedHashMap<>();

    /** Returns the value of the Set-Cookie header. */
    synchronized String issue(Request request, User user) {
        List<String> own = byToken.entrySet().stream()
                .filter(entry -> entry.getValue().user().is(user))
                .map(Map.Entry::getKey)
                .toList();
        if (own.size() >= MAX_PER_USER) {
            byToken.remove(own.get(0));
        } else if (byToken.size() >= MAX_LOGINS) {
            byToken.remove(byToken.keySet().iterator().next());
        }
        String token = HexFormat.of().formatHex(Passwords.randomBytes(TOKEN_BYTES));
        byToken.put(token, new Login(user.principal(), user.password().hash(), System.nanoTime()));
        return cookie(request, token);
    }

    /** Returns the value of the Set-Cookie header. */
    synchronized String revoke(Request request) {
        byToken.remove(token(request));
        return cookie(request, "") + "; Max-Age=0";
    }

    synchronized @Nullable Principal holder(Request request, Directory directory) {
        String token = token(request);
        Login login = byToken.remove(token);
        if (login == null || System.nanoTime() - login.usedNanos() > MAX_IDLE_NANOS) {
            return null;
        }
        User user = directory.user(login.user());
        if (user == null || !user.password().hash().equals(login.password())) {
            return null;
        }
        byToken.put(token, new Login(login.user(), login.password(), System.nanoTime()));
        return login.user();
    }

    /** Without a path it goes to the folder of the login's route, which is right behind a proxy too. */
    private static String cookie(Request request, String token) {
        return name(request) + "=" + token + "; HttpOnly; SameSite=Strict"
                + (request.sender().isSecure() ? "; Secure" : "");
    }

    private static String token(Request request) {
        return ServerCookieDecoder.LAX.decodeAll(request.head().headers().get(HttpHeaderNames.COOKIE, "")).stream()
                .filter(cookie -> cookie.name().equals(name(request)))
                .map(cookie -> cookie.value())
                .findFirst()
                .orElse("");
    }

    /** A browser keeps one set of cookies for all ports of a host. */
    private static String name(Request request) {
        return "millrace-" + request.sender().details().port();
    }
}
