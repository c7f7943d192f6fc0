package io.millrace.server;

import io.millrace.tls.ClientName;
import io.millrace.tls.ClientPolicy;
import io.millrace.tls.ClientPolicy.Certificates;
import io.millrace.tls.PemFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code tls.}, checked.
 *
 * @param http the policy of the HTTP port, which probes and browsers call
 */
record TlsOptions(PemFiles files, ClientPolicy clients, ClientPolicy http) {
    static boolean isOn(Settings settings) {
        return file(settings, Setting.TLS_CERTIFICATE) != null;
    }

    /** Null if no port of the clients has TLS. */
    static @Nullable TlsOptions of(Settings settings) {
        if (!isOn(settings)) {
            for (Setting setting :
                    List.of(Setting.TLS_KEY, Setting.TLS_CA, Setting.TLS_CLIENT_AUTH, Setting.TLS_ONLY)) {
                if (!settings.text(setting).strip().equalsIgnoreCase(setting.defaultValue())) {
                    throw needsCertificate(settings, setting);
                }
            }
            return null;
        }
        PemFiles files = new PemFiles(
                file(settings, Setting.TLS_CERTIFICATE),
                file(settings, Setting.TLS_KEY),
                file(settings, Setting.TLS_CA));
        boolean httpDiffers = !settings.text(Setting.HTTP_CLIENT_AUTH).isBlank();
        return new TlsOptions(
                files,
                policy(settings, Setting.TLS_CLIENT_AUTH),
                policy(settings, httpDiffers ? Setting.HTTP_CLIENT_AUTH : Setting.TLS_CLIENT_AUTH));
    }

    /** Null if the nodes talk without TLS. */
    static @Nullable PemFiles betweenNodes(Settings settings) {
        Path certificate = file(settings, Setting.CLUSTER_TLS_CERTIFICATE);
        Path key = file(settings, Setting.CLUSTER_TLS_KEY);
        Path authorities = file(settings, Setting.CLUSTER_TLS_CA);
        if (key != null && certificate == null) {
            throw needs(settings, Setting.CLUSTER_TLS_KEY, Setting.CLUSTER_TLS_CERTIFICATE);
        }
        if (!settings.flag(Setting.CLUSTER_TLS)) {
            if (settings.isDefault(Setting.CLUSTER_TLS) && (certificate != null || authorities != null)) {
                throw needs(
                        settings,
                        certificate != null ? Setting.CLUSTER_TLS_CERTIFICATE : Setting.CLUSTER_TLS_CA,
                        Setting.CLUSTER_TLS);
            }
            return null;
        }
        PemFiles files = new PemFiles(
                certificate != null ? certificate : file(settings, Setting.TLS_CERTIFICATE),
                certificate != null ? key : file(settings, Setting.TLS_KEY),
                authorities != null ? authorities : file(settings, Setting.TLS_CA));
        if (files.certificate() == null || files.authorities() == null) {
            throw needs(
                    settings,
                    Setting.CLUSTER_TLS,
                    files.certificate() == null ? Setting.CLUSTER_TLS_CERTIFICATE : Setting.CLUSTER_TLS_CA);
        }
        return files;
    }

    static BadSettingException needsCertificate(Settings settings, Setting setting) {
        return needs(settings, setting, Setting.TLS_CERTIFICATE);
    }

    static @Nullable Path file(Settings settings, Setting setting) {
        String text = settings.text(setting).strip();
        settings.check(setting, "the path of a PEM file", text, text.indexOf(0) < 0);
        if (text.contains("-----BEGIN")) {
            // Not quoted, since it may be a key.
            throw new BadSettingException(
                    setting.key() + " (" + settings.source(setting) + ") must be the path of a file, not its content");
        }
        return text.isEmpty() ? null : Path.of(text).toAbsolutePath();
    }

    private static ClientPolicy policy(Settings settings, Setting clientAuth) {
        Certificates certificates = choice(settings, clientAuth, Certificates.values());
        // The runtime's own authorities would vouch for anybody who owns a domain.
        if (certificates != Certificates.NONE && file(settings, Setting.TLS_CA) == null) {
            throw needs(settings, clientAuth, Setting.TLS_CA);
        }
        return new ClientPolicy(
                certificates,
                choice(settings, Setting.TLS_CLIENT_NAME, ClientName.values()),
                settings.duration(Setting.TLS_HANDSHAKE_TIMEOUT, Duration.ofMillis(1), Duration.ofHours(1)));
    }

    private static <E extends Enum<E>> E choice(Settings settings, Setting setting, E[] choices) {
        List<String> words = Arrays.stream(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
        int index = words.indexOf(
                settings.text(setting).strip().toLowerCase(Locale.ROOT).replace('_', '-'));
        return choices[settings.check(setting, "one of " + String.join(", ", words), index, index >= 0)];
    }

    private static BadSettingException needs(Settings settings, Setting setting, Setting missing) {
        return new BadSettingException(setting.key() + " (" + settings.source(setting) + ") needs " + missing.key());
    }
}
