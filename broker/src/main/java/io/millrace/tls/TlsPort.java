package io.millrace.tls;

import io.netty.channel.Channel;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import java.net.SocketAddress;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** Hands sockets to a front end once their TLS handshake is done, and tells the log of those that fail. */
public final class TlsPort implements Consumer<Channel> {
    /** A few times what a handshake may take. */
    private static final int HEAP_BYTES_PER_HANDSHAKE = 256 << 10;

    private final Credentials credentials;
    private final ClientPolicy policy;
    private final List<String> applicationProtocols;
    private final Consumer<Channel> frontEnd;
    private final Semaphore freeHandshakes =
            new Semaphore((int) Math.min(Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_HANDSHAKE, 1 << 20));
    private final Complaint crowded;
    private final Complaint mistaken;
    private final Complaint slow;
    private final Complaint failed;

    /** @param applicationProtocols for ALPN, the best first */
    public TlsPort(
            String protocol,
            Credentials credentials,
            ClientPolicy policy,
            List<String> applicationProtocols,
            Consumer<Channel> frontEnd) {
        this.credentials = credentials;
        this.policy = policy;
        this.applicationProtocols = applicationProtocols;
        this.frontEnd = frontEnd;
        String port = protocol + " TLS port";
        this.crowded = new Complaint(port);
        this.mistaken = new Complaint(port);
        this.slow = new Complaint(port);
        this.failed = new Complaint(port);
    }

    @Override
    public void accept(Channel socket) {
        SocketAddress caller = socket.remoteAddress();
        if (!freeHandshakes.tryAcquire()) {
            crowded.about(socket, caller, "too many handshakes are under way");
            var unused = socket.close();
            return;
        }
        SSLEngine engine = newEngine();
        Wrapper.wrap(socket, engine, credentials.workers(), policy.handshakeTimeout(), failure -> {
            freeHandshakes.release();
            if (failure == null) {
                socket.attr(Secured.KEY).set(outcome(engine));
                frontEnd.accept(socket);
            } else {
                complain(socket, caller, failure);
            }
        });
    }

    private SSLEngine newEngine() {
        SSLEngine engine = credentials.newEngine(null, -1);
        engine.setUseClientMode(false);
        switch (policy.certificates()) {
            case REQUIRED -> engine.setNeedClientAuth(true);
            case OPTIONAL -> engine.setWantClientAuth(true);
            case NONE -> {}
        }
        engine.setHandshakeApplicationProtocolSelector((same, offered) -> applicationProtocols.stream()
                .filter(offered::contains)
                .findFirst()
                .orElse(""));
        return engine;
    }

    private Secured outcome(SSLEngine engine) {
        X509Certificate shown = certificateIn(engine.getSession());
        return new Secured(shown == null ? null : policy.name().in(shown));
    }

    private static @Nullable X509Certificate certificateIn(SSLSession session) {
        try {
            return (X509Certificate) session.getPeerCertificates()[0];
        } catch (SSLPeerUnverifiedException showedNone) {
            return null;
        }
    }

    /** One that only connects and leaves, as a load balancer's probe does, is not worth a line. */
    private void complain(Channel socket, SocketAddress caller, Throwable failure) {
        if (failure instanceof NotSslRecordException) {
            // Its message quotes the bytes, which may hold a password.
            mistaken.about(socket, caller, "it does not speak TLS");
        } else if (failure instanceof SslHandshakeTimeoutException) {
            slow.about(
                    socket,
                    caller,
                    "the handshake took longer than "
                            + policy.handshakeTimeout().toMillis() + " ms");
        } else if (failure instanceof SSLException) {
            failed.about(socket, caller, Failures.explain(failure));
        }
    }
}
