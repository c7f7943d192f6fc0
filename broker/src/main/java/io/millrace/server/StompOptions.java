package io.millrace.server;

import io.millrace.protocol.stomp.StompSettings;
import java.time.Duration;
import java.util.List;
import org.slf4j.LoggerFactory;

/** The settings of the STOMP ports, checked. */
record StompOptions(Ports ports, StompSettings frontEnd) {
    static StompOptions of(Settings settings, int maxMessageBytes, long maxTransactionBytes) {
        List<String> origins = settings.list(Setting.STOMP_ORIGINS);
        settings.check(
                Setting.STOMP_ORIGINS,
                "origins such as https://shop.example, without a path",
                origins,
                origins.stream().allMatch(origin -> origin.matches("\\*|null|[a-z][-+.a-z0-9]*://[^/*]*")));
        return new StompOptions(
                ports(settings),
                new StompSettings(
                        "Millrace/" + Version.number(),
                        ServerOptions.virtualHost(settings, Setting.STOMP_VIRTUAL_HOST),
                        origins,
                        settings.integer(Setting.STOMP_MAX_CONNECTIONS, 1, Integer.MAX_VALUE),
                        maxMessageBytes,
                        maxTransactionBytes,
                        settings.duration(Setting.STOMP_HANDSHAKE_TIMEOUT, Duration.ofMillis(1), Duration.ofHours(1))));
    }

    /** The usual ports are so high that an offset which suits all others can push them past the last. */
    private static Ports ports(Settings settings) {
        int offset = settings.integer(Setting.PORT_OFFSET, -ServerOptions.MAX_PORT, ServerOptions.MAX_PORT);
        if (settings.isDefault(Setting.STOMP_PORT)
                && settings.isDefault(Setting.STOMP_TLS_PORT)
                && settings.integer(Setting.STOMP_TLS_PORT, 0, ServerOptions.MAX_PORT) + offset
                        > ServerOptions.MAX_PORT) {
            if (settings.flag(Setting.STOMP_ENABLED)) {
                LoggerFactory.getLogger(StompOptions.class)
                        .warn(
                                "STOMP is not served, because port-offset moves its ports past {}; lower stomp.port and stomp.tls-port",
                                ServerOptions.MAX_PORT);
            }
            return Ports.NONE;
        }
        return Ports.of(settings, Setting.STOMP_ENABLED, Setting.STOMP_PORT, Setting.STOMP_TLS_PORT);
    }
}
