package io.millrace.tls;

import java.time.Duration;

/** What a TLS port asks of those who call it. */
public record ClientPolicy(Certificates certificates, ClientName name, Duration handshakeTimeout) {
    /** A certificate that is shown must be from a trusted authority, even if it is optional. */
    public enum Certificates {
        NONE,
        OPTIONAL,
        REQUIRED
    }
}
