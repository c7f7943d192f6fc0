package io.millrace.cli;

import io.millrace.tls.PemFiles;
import java.net.URI;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Whom a command trusts at an {@code https} URL, and the certificate that it shows there. */
final class TlsFlags {
    @Option(
            names = "--ca",
            paramLabel = "FILE",
            description = "The authorities to trust, as PEM. Default: those of the Java runtime.")
    private @Nullable Path authorities;

    @Option(names = "--cert", paramLabel = "FILE", description = "A client certificate to show, as PEM.")
    private @Nullable Path certificate;

    @Option(names = "--key", paramLabel = "FILE", description = "Its key, unless that file holds it too.")
    private @Nullable Path key;

    boolean showsCertificate() {
        return certificate != null;
    }

    /** Null if no flag is given. */
    @Nullable
    SSLContext context(URI server, CommandLine command) {
        if (authorities == null && certificate == null && key == null) {
            return null;
        }
        if (key != null && certificate == null) {
            throw new ParameterException(command, "--key needs --cert");
        }
        if (!server.getScheme().equalsIgnoreCase("https")) {
            // The password would go out in clear text, from somebody who expects otherwise.
            throw new ParameterException(command, "--ca, --cert and --key need a --url like https://HOST:15671");
        }
        return new PemFiles(certificate, key, authorities).load();
    }
}
