package io.millrace.tls;

import io.millrace.codec.Printable;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A server's certificate, key and authorities, which follow their files. The files are read again and compared, since a
 * change may be a swapped link to their folder, as in Kubernetes. Open connections are not affected.
 */
public final class Credentials implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Credentials.class);
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration WARNING_PERIOD = Duration.ofDays(7);
    private static final String[] VERSIONS = {"TLSv1.3", "TLSv1.2"};
    /** Forward secrecy and authenticated encryption, which is all that TLS 1.3 has. */
    private static final String CIPHERS = "TLS_(ECDHE_\\w+_WITH_)?(AES_\\d+_GCM|CHACHA20_POLY1305)_SHA\\d+";

    private record Loaded(Material material, SSLContext context, String[] ciphers, Instant expiry) {}

    private final PemFiles files;
    private final ScheduledExecutorService workers = new ScheduledThreadPoolExecutor(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
            new DefaultThreadFactory("millrace-tls", true),
            new ThreadPoolExecutor.DiscardPolicy());
    private volatile Loaded inUse;

    /** What the last look found: the material, or the text of why there is none. */
    private Object lastSeen;

    private @Nullable Object lastRefused;

    Credentials(PemFiles files) {
        this.files = files;
        this.inUse = load(files.read());
        this.lastSeen = inUse.material();
    }

    /** Throws a {@link BadPemException} if the files cannot be used. */
    public static Credentials following(PemFiles files) {
        Credentials credentials = new Credentials(files);
        long millis = CHECK_INTERVAL.toMillis();
        var unusedChecks =
                credentials.workers.scheduleWithFixedDelay(credentials::check, millis, millis, TimeUnit.MILLISECONDS);
        var unused = credentials.workers.scheduleAtFixedRate(credentials::warnOfExpiry, 0, 1, TimeUnit.DAYS);
        return credentials;
    }

    /** Of the certificate in use. */
    public Instant expiry() {
        return inUse.expiry();
    }

    /** For the arithmetic of handshakes, which would hold up every other socket of an event loop. */
    Executor workers() {
        return workers;
    }

    SSLEngine newEngine(@Nullable String peerHost, int peerPort) {
        Loaded current = inUse;
        SSLEngine engine = current.context().createSSLEngine(peerHost, peerPort);
        engine.setEnabledProtocols(VERSIONS);
        engine.setEnabledCipherSuites(current.ciphers());
        return engine;
    }

    /**
     * Takes a change only when two looks in a row agree, since half a chain is a well-formed file too.
     *
     * @return why the files are not taken, the first time that is so
     */
    synchronized @Nullable String check() {
        Object before = lastSeen;
        try {
            lastSeen = files.read();
        } catch (BadPemException e) {
            lastSeen = String.valueOf(e.getMessage());
        }
        if (lastSeen.equals(inUse.material())) {
            lastRefused = null;
            return null;
        }
        if (!lastSeen.equals(before) || lastSeen.equals(lastRefused)) {
            return null;
        }
        String problem = lastSeen instanceof Material material ? replaceWith(material) : lastSeen.toString();
        lastRefused = problem == null ? null : lastSeen;
        if (problem != null) {
            LOG.warn("Keeping the TLS files as they were last loaded, because {}", problem);
        }
        return problem;
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }

    private @Nullable String replaceWith(Material material) {
        try {
            Loaded next = load(material);
            if (next.expiry().isBefore(Instant.now()) && next.expiry().isBefore(inUse.expiry())) {
                return "the certificate in " + files.certificate() + " expired at " + next.expiry();
            }
            inUse = next;
        } catch (BadPemException e) {
            return e.getMessage();
        }
        X509Certificate own = material.own();
        LOG.info(
                "Reloaded the TLS files: {} is for {}, until {}",
                files.certificate(),
                Printable.of(own.getSubjectX500Principal().getName()),
                inUse.expiry());
        return null;
    }

    private void warnOfExpiry() {
        Instant expiry = inUse.expiry();
        Instant now = Instant.now();
        if (expiry.isBefore(now.plus(WARNING_PERIOD))) {
            LOG.warn(
                    "The certificate in {} {} at {}",
                    files.certificate(),
                    expiry.isBefore(now) ? "expired" : "expires",
                    expiry);
        }
    }

    private static Loaded load(Material material) {
        SSLContext context = material.context();
        String[] ciphers = Arrays.stream(context.getDefaultSSLParameters().getCipherSuites())
                .filter(cipher -> cipher.matches(CIPHERS))
                .toArray(String[]::new);
        return new Loaded(
                material, context, ciphers, material.own().getNotAfter().toInstant());
    }
}
