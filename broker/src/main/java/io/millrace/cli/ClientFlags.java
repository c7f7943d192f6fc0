package io.millrace.cli;

import io.millrace.codec.DurationText;
import io.millrace.codec.PathSegment;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags that say which node to call, and as whom. A login comes from a flag, the URL or a variable, in that order. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class ClientFlags {
    private static final int MAX_PORT = 65_535;
    private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration MAX_TIMEOUT = Duration.ofDays(365);

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Option(
            names = "--url",
            paramLabel = "URL",
            defaultValue = "${env:MILLRACE_URL:-http://127.0.0.1:15672}",
            description = "The HTTP port of any node. Default: MILLRACE_URL, or http://127.0.0.1:15672.")
    private String url;

    @Option(names = "--user", paramLabel = "NAME", description = "Default: MILLRACE_ADMIN_USER, or guest.")
    private @Nullable String user;

    @Option(names = "--password", paramLabel = "TEXT", description = "Default: MILLRACE_ADMIN_PASSWORD, or guest.")
    private @Nullable String password;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "For each answer. Default: 30s; in a backup 2m, to remove a node 5m, and to add one 24h.")
    private @Nullable String timeout;

    @Mixin
    private final TlsFlags tls = new TlsFlags();

    AdminClient client() {
        return client(USUAL_TIMEOUT);
    }

    AdminClient client(Duration defaultTimeout) {
        URI server = server();
        String[] login = Objects.requireNonNullElse(server.getRawUserInfo(), "").split(":", 2);
        return new AdminClient(
                server.getScheme() + "://" + server.getHost() + (server.getPort() < 0 ? "" : ":" + server.getPort())
                        + server.getRawPath().replaceFirst("/+$", ""),
                tls.showsCertificate() && user == null && password == null && login[0].isEmpty()
                        ? null
                        : firstGiven(user, login[0], "MILLRACE_ADMIN_USER"),
                firstGiven(password, login.length > 1 ? login[1] : "", "MILLRACE_ADMIN_PASSWORD"),
                timeout == null ? defaultTimeout : parseTimeout(timeout),
                tls.context(server, spec.commandLine()));
    }

    private URI server() {
        try {
            URI server = new URI(url.contains("://") ? url.strip() : "http://" + url.strip());
            // An @ after the host means that a password with a slash in it was taken for the host and the path.
            if (String.valueOf(server.getScheme()).matches("(?i)https?")
                    && server.getHost() != null
                    && server.getPort() <= MAX_PORT
                    && !server.getRawPath().contains("@")
                    && server.getRawQuery() == null
                    && server.getRawFragment() == null) {
                return server;
            }
            throw badUrl();
        } catch (URISyntaxException e) {
            throw badUrl();
        }
    }

    /** It does not quote the URL, which may hold a password. */
    private ParameterException badUrl() {
        return new ParameterException(
                spec.commandLine(), "--url must be like http://HOST:15672, and a login in it must be percent-encoded");
    }

    private Duration parseTimeout(String text) {
        return DurationText.parse(text.strip())
                .filter(time -> time.compareTo(MAX_TIMEOUT) <= 0 && time.toMillis() > 0)
                .orElseThrow(() -> new ParameterException(
                        spec.commandLine(), "--timeout must be a duration with its unit, from 1ms to 365d"));
    }

    private static String firstGiven(@Nullable String flag, String inUrl, String variable) {
        if (flag != null) {
            return flag;
        }
        if (!inUrl.isEmpty()) {
            return PathSegment.unescape(inUrl);
        }
        String value = System.getenv(variable);
        return value == null || value.isEmpty() ? "guest" : value;
    }
}
