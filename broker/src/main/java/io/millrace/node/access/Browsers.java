package io.millrace.node.access;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other sites' pages from using an HTTP port through a visitor's browser.
 *
 * @param hostNames public names that the operator says are this server's, each a name or {@code *.DOMAIN}
 */
public record Browsers(List<String> hostNames) {
    /** Nobody can register a name below these. */
    private static final List<String> PRIVATE_DOMAINS =
            List.of(".localhost", ".local", ".localdomain", ".internal", ".svc", ".home.arpa", ".test");

    /** By headers that a page cannot set. */
    public static boolean isFromAnotherSite(HttpHeaders headers) {
        String site = headers.get("sec-fetch-site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        return origin != null
                && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(headers.get(HttpHeaderNames.HOST));
    }

    /** Over plain HTTP to another machine, a browser does not say for which site it loads an image or follows a link. */
    public static boolean mayBeALink(HttpHeaders headers) {
        return headers.get(HttpHeaderNames.USER_AGENT, "").startsWith("Mozilla/")
                && !headers.contains(HttpHeaderNames.AUTHORIZATION)
                && !headers.contains(HttpHeaderNames.ORIGIN)
                && !headers.contains("sec-fetch-site");
    }

    /**
     * Why a client that proves no secret is not served under the request's host name, or null if it is. A site can point its own
     * name at this server, and a browser then takes the server for a part of that site.
     */
    public @Nullable String whyForeign(HttpHeaders headers) {
        String host =
                headers.get(HttpHeaderNames.HOST, "").toLowerCase(Locale.ROOT).replaceFirst(":\\d*$", "");
        boolean isOwn = !host.contains(".")
                || NetUtil.isValidIpV4Address(host)
                || NetUtil.isValidIpV6Address(host)
                || PRIVATE_DOMAINS.stream().anyMatch(host::endsWith)
                || hostNames.stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .anyMatch(name -> name.startsWith("*.") ? host.endsWith(name.substring(1)) : host.equals(name));
        return isOwn
                ? null
                : "the host name '" + host + "' is not known to be this server's; add it to the setting host-names";
    }
}
