package io.millrace.tls;

import io.netty.channel.Channel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;

/** The calling end of a handshake. */
public final class TlsCall {
    private TlsCall() {}

    /**
     * Completes on the socket's loop, once the other end has shown a trusted certificate for this host.
     *
     * @param socket connected, and with no handler yet that reads
     */
    public static CompletableFuture<Channel> secure(
            Channel socket, Credentials credentials, String host, int port, Duration timeout) {
        return secure(socket, credentials.newEngine(host, port), credentials.workers(), timeout);
    }

    /** The same for an engine that was made for the other end's host. */
    public static CompletableFuture<Channel> secure(
            Channel socket, SSLEngine engine, Executor workers, Duration timeout) {
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
        CompletableFuture<Channel> secured = new CompletableFuture<>();
        Wrapper.wrap(socket, engine, workers, timeout, failure -> {
            if (failure == null) {
                secured.complete(socket);
            } else {
                secured.completeExceptionally(new SSLHandshakeException(
                        Failures.within(failure) == null
                                ? "it hung up during the TLS handshake, as a port without TLS does"
                                : Failures.explain(failure)));
            }
        });
        return secured;
    }
}
