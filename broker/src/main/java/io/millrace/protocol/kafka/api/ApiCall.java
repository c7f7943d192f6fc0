package io.millrace.protocol.kafka.api;

import io.millrace.engine.view.HostView;
import io.millrace.node.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.requests.RequestHeader;

/** One request on its way to its response. */
public final class ApiCall {
    private final Peer peer;
    private final RequestHeader header;
    private final List<Runnable> cleanUps = new ArrayList<>(0);

    public ApiCall(Peer peer, RequestHeader header) {
        this.peer = peer;
        this.header = header;
    }

    /** The results in their order, once all are there. */
    public static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> futures.stream().map(CompletableFuture::join).toList());
    }

    public Peer peer() {
        return peer;
    }

    public RequestHeader header() {
        return header;
    }

    public short version() {
        return header.apiVersion();
    }

    public KafkaSettings settings() {
        return peer.settings();
    }

    public Caller caller() {
        return peer.caller();
    }

    public Ids ids() {
        return new Ids(peer.node().identity());
    }

    /** Only within a query. */
    public Brokers brokers(HostView host) {
        return new Brokers(host, peer);
    }

    /** From any thread, before the response is complete: runs this once the response is sent, or never will be. */
    public synchronized void afterResponse(Runnable cleanUp) {
        cleanUps.add(cleanUp);
    }

    public synchronized void cleanUp() {
        cleanUps.forEach(Runnable::run);
        cleanUps.clear();
    }
}
