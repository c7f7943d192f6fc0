package io.millrace.tls;

import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where one end of a connection keeps what TLS needs.
 *
 * @param certificate its own, followed by those that lead to its authority; null for a client that shows none
 * @param key null if the certificate's file holds it too
 * @param authorities whom it trusts; null for those that the Java runtime trusts
 */
public record PemFiles(
        @Nullable Path certificate,
        @Nullable Path key,
        @Nullable Path authorities) {
    /** Throws a {@link BadPemException} if a file cannot be used. */
    public SSLContext load() {
        return read().context();
    }

    Material read() {
        Pem chain = certificate == null ? null : Pem.read(certificate);
        return new Material(
                chain, key == null ? chain : Pem.read(key), authorities == null ? null : Pem.read(authorities));
    }
}
