package io.millrace.protocol.aws.sns;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where the operator lets webhooks go.
 *
 * @param hosts each is a host, or {@code *.} and a domain, perhaps with a port
 * @param timeout for one attempt, from connecting to the end of the response
 */
public record WebhookSettings(List<String> hosts, Duration timeout) {
    private static final Pattern HOST =
            Pattern.compile("((\\*\\.)?[a-z0-9-]+(\\.[a-z0-9-]+)*|\\[[0-9a-f:.]+])(:[1-9][0-9]{0,4})?");

    public WebhookSettings {
        hosts = hosts.stream().map(host -> host.toLowerCase(Locale.ROOT)).toList();
    }

    public boolean isWellFormed() {
        return hosts.stream().allMatch(host -> HOST.matcher(host).matches());
    }

    /** It compares the text of the host, and resolves nothing. */
    boolean allows(URI url) {
        String host = url.getHost().toLowerCase(Locale.ROOT);
        int port = url.getPort() >= 0 ? url.getPort() : url.getScheme().equals("https") ? 443 : 80;
        // A wildcard stands for names, and not for the first part of an address.
        boolean isName = !host.startsWith("[") && host.chars().anyMatch(Character::isLetter);
        return Stream.of(host, host + ":" + port)
                .anyMatch(given -> hosts.stream()
                        .anyMatch(allowed -> allowed.startsWith("*.")
                                ? isName && given.endsWith(allowed.substring(1))
                                : given.equals(allowed)));
    }
}
