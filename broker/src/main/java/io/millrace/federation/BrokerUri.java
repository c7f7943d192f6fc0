package io.millrace.federation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.message.amqp091.FieldWriter;
import io.millrace.tls.PemFiles;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where one end of a link is, as RabbitMQ writes it. Neither its text nor any error about it holds the password.
 *
 * @param host empty for this broker itself
 * @param password null to log in by certificate
 * @param tls null for a plain connection
 */
record BrokerUri(
        String host,
        int port,
        String virtualHost,
        String user,
        @Nullable String password,
        @Nullable PemFiles tls,
        int heartbeatSeconds,
        int connectMillis) {
    private static final int MAX_PORT = 65_535;
    private static final String GUEST = "guest";
    private static final Pattern FORM = Pattern.compile(
            "amqp(?<tls>s)?://(?:(?<user>[^:@/?]*)(?::(?<password>[^@/?]*))?@)?(?<host>[\\w.-]*|\\[[\\p{XDigit}:.]+])"
                    + "(?::(?<port>\\d{1,5}))?(?:/(?<vhost>[^/?@]*))?(?:\\?(?<query>[^@]*))?");
    private static final Set<String> PARAMETERS = Set.of(
            "heartbeat",
            "connection_timeout",
            "channel_max",
            "frame_max",
            "auth_mechanism",
            "cacertfile",
            "certfile",
            "keyfile",
            "verify",
            "server_name_indication");

    /** Throws an {@link IllegalArgumentException} that says what is wrong. */
    static BrokerUri parse(String text) {
        Matcher uri = FORM.matcher(text);
        require(uri.matches(), "must be like amqp://USER:PASSWORD@HOST:PORT/VHOST, with each part percent-encoded");
        Map<String, String> query = parameters(Objects.toString(uri.group("query"), ""));
        boolean secure = uri.group("tls") != null;
        String host = uri.group("host").replaceAll("[\\[\\]]", "");
        require(
                !host.isEmpty()
                        || (!secure && uri.group("user") == null && uri.group("port") == null && query.isEmpty()),
                "has no host, which means this broker, and so can have only a virtual host");
        int port = uri.group("port") == null ? (secure ? 5671 : 5672) : Integer.parseInt(uri.group("port"));
        require(port > 0 && port <= MAX_PORT, "has a port that is not from 1 to " + MAX_PORT);

        PemFiles files = new PemFiles(path(query, "certfile"), path(query, "keyfile"), path(query, "cacertfile"));
        require(secure || !namesFiles(files), "names certificates, and so must begin with amqps://");
        require(files.key() == null || files.certificate() != null, "has a keyfile without a certfile");
        require(
                query.getOrDefault("verify", "verify_peer").equals("verify_peer"),
                "cannot turn verification off; name the authority in cacertfile");
        require(
                query.getOrDefault("server_name_indication", host).equals(host),
                "has a server_name_indication other than its host");
        String mechanism = query.getOrDefault("auth_mechanism", "plain").toLowerCase(Locale.ROOT);
        require(mechanism.matches("plain|amqplain|external"), "has an auth_mechanism other than plain or external");

        String virtualHost = decode(uri.group("vhost"), "");
        require(
                virtualHost.getBytes(UTF_8).length <= FieldWriter.MAX_SHORT_STRING_BYTES,
                "has a virtual host of more than 255 bytes");
        return new BrokerUri(
                host,
                port,
                virtualHost.isEmpty() ? "/" : virtualHost,
                decode(uri.group("user"), GUEST),
                mechanism.equals("external") ? null : decode(uri.group("password"), GUEST),
                secure ? files : null,
                number(query, "heartbeat", MAX_PORT, 10),
                number(query, "connection_timeout", 3_600_000, 10_000));
    }

    boolean isLocal() {
        return host.isEmpty();
    }

    boolean logsInAsGuest() {
        return !isLocal() && password != null && user.equals(GUEST);
    }

    boolean namesFiles() {
        return tls != null && namesFiles(tls);
    }

    @Override
    public String toString() {
        return (tls == null ? "amqp://" : "amqps://")
                + (isLocal() ? "" : (host.contains(":") ? "[" + host + "]" : host) + ":" + port)
                + (virtualHost.equals("/")
                        ? ""
                        : "/" + URLEncoder.encode(virtualHost, UTF_8).replace("+", "%20"));
    }

    private static boolean namesFiles(PemFiles files) {
        return files.certificate() != null || files.key() != null || files.authorities() != null;
    }

    private static Map<String, String> parameters(String query) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : query.isEmpty() ? new String[0] : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            require(
                    parts.length == 2 && PARAMETERS.contains(parts[0]),
                    "has a parameter other than " + String.join(", ", new TreeSet<>(PARAMETERS)));
            parameters.put(parts[0], decode(parts[1], ""));
        }
        return parameters;
    }

    private static @Nullable Path path(Map<String, String> query, String name) {
        String text = query.get(name);
        return text == null ? null : Path.of(text);
    }

    private static int number(Map<String, String> query, String name, int max, int otherwise) {
        String text = query.getOrDefault(name, String.valueOf(otherwise));
        require(
                text.matches("\\d{1,9}") && Integer.parseInt(text) <= max,
                "has a " + name + " that is not from 0 to " + max);
        return Integer.parseInt(text);
    }

    private static String decode(@Nullable String part, String otherwise) {
        if (part == null) {
            return otherwise;
        }
        require(!Pattern.compile("%(?!\\p{XDigit}{2})|%00|\\x00").matcher(part).find(), "has a broken percent-escape");
        return URLDecoder.decode(part.replace("+", "%2B"), UTF_8); // Only in a form is a plus a space.
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
