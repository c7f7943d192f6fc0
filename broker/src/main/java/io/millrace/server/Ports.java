package io.millrace.server;

import org.jspecify.annotations.Nullable;

/** Where one protocol is served, without TLS and with it. Null is a port that is not opened, and 0 any free one. */
record Ports(@Nullable Integer plain, @Nullable Integer secure) {
    static final Ports NONE = new Ports(null, null);

    private static final String OFF = "off";

    static Ports of(Settings settings, Setting enabled, Setting plain, Setting secure) {
        boolean hasTls = TlsOptions.isOn(settings);
        Integer plainPort = port(settings, plain);
        Integer securePort = port(settings, secure);
        if (!hasTls && securePort != null && !settings.isDefault(secure)) {
            throw TlsOptions.needsCertificate(settings, secure);
        }
        if (!settings.flag(enabled)) {
            return NONE;
        }
        Ports ports = new Ports(settings.flag(Setting.TLS_ONLY) ? null : plainPort, hasTls ? securePort : null);
        boolean clash = ports.plain != null && ports.plain != 0 && ports.plain.equals(ports.secure);
        return settings.check(secure, "another port than " + plain.key() + ", unless that is off", ports, !clash);
    }

    boolean isAnyOpen() {
        return !equals(NONE);
    }

    private static @Nullable Integer port(Settings settings, Setting setting) {
        if (settings.text(setting).strip().equalsIgnoreCase(OFF)) {
            return null;
        }
        int port = settings.integer(setting, 0, ServerOptions.MAX_PORT);
        int offset = settings.integer(Setting.PORT_OFFSET, 1 - Math.max(port, 1), ServerOptions.MAX_PORT - port);
        return port == 0 ? 0 : port + offset;
    }
}
