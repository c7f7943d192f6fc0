package io.millrace.protocol.kafka.api;

import io.millrace.engine.command.access.Right;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.node.Caller;
import io.millrace.node.access.Rights;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.protocol.Errors;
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

    public Rights rights() {
        return caller().link().rights();
    }

    /** The error for a topic that a query did not find. Without any right to its name, a client is not told whether it exists. */
    public Errors missing(String topic) {
        return rights().hasAny(topic) ? Errors.UNKNOWN_TOPIC_OR_PARTITION : Errors.TOPIC_AUTHORIZATION_FAILED;
    }

    public boolean isUnreadable(StreamRef stream) {
        Rights rights = rights();
        String name = rights.hasForAll(Right.READ) ? null : rights.nameOf(stream);
        return name != null && !rights.has(Right.READ, name);
    }

    /** For what concerns the whole cluster. */
    public void require(Tag tag) {
        if (!rights().has(tag)) {
            throw Errors.CLUSTER_AUTHORIZATION_FAILED.exception("this needs the tag " + tag.label());
        }
    }

    /** A client that has left goes unnoticed while its next request waits behind this one, so no wait is without an end. */
    public long boundedWaitMillis(int wanted) {
        return Math.min(wanted, settings().maxIdle().toMillis());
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
