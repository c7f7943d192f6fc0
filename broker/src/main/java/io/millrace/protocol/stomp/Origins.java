package io.millrace.protocol.stomp;

import io.millrace.node.access.Browsers;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Which pages may open a WebSocket. A browser lets any site try, from its visitor's address and with their certificate.
 *
 * @param listed each as a browser sends it, or {@code *} for all
 */
record Origins(List<String> listed, Browsers browsers) {
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

    /** A client that is no browser, a listed site, or a page from any port of this server's own host. */
    boolean admit(HttpHeaders headers) {
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        if (origin == null || listed.stream().anyMatch(each -> each.equals("*") || each.equalsIgnoreCase(origin))) {
            return true;
        }
        String authority = origin.replaceFirst("^https?://", "");
        return !authority.equals(origin)
                && host(authority).equals(host(headers.get(HttpHeaderNames.HOST, "")))
                && browsers.whyForeign(headers) == null;
    }

    private static String host(String authority) {
        String host = authority.toLowerCase(Locale.ROOT).replaceFirst(":\\d*$", "");
        return LOOPBACK.contains(host) ? "localhost" : host;
    }
}
