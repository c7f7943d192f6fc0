package io.millrace.tls;

import io.millrace.codec.Printable;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateExpiredException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Puts the commonest failures of a handshake into an operator's words. */
public final class Failures {
    private Failures() {}

    /** The failure of TLS that this one came from, if any. */
    public static @Nullable SSLException within(Throwable failure) {
        return find(failure, SSLException.class);
    }

    public static String explain(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        if (find(failure, CertPathBuilderException.class) != null || message.contains("trust anchor")) {
            return "its certificate is not from a trusted authority";
        }
        if (find(failure, CertificateExpiredException.class) != null) {
            return "its certificate has expired";
        }
        if (message.matches("Empty (client )?certificate chain")) {
            return "it showed no certificate from a trusted authority, and one is required";
        }
        if (message.matches("(?s)(not an SSL/TLS record|Unsupported or unrecognized SSL|Unrecognized SSL).*")) {
            return "it does not speak TLS";
        }
        if (message.matches("Received fatal alert: .*(certificate|unknown_ca).*")) {
            return "it wants another certificate than ours (" + message.substring(message.indexOf(':') + 2) + ")";
        }
        return "the TLS handshake failed: " + Printable.of(message);
    }

    private static <T extends Throwable> @Nullable T find(Throwable failure, Class<T> kind) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (kind.isInstance(cause)) {
                return kind.cast(cause);
            }
        }
        return null;
    }
}
