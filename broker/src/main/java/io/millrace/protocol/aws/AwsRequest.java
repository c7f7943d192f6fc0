package io.millrace.protocol.aws;

import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.view.PartitionView;
import io.millrace.node.Caller;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** One request, and its way to the engine. */
public final class AwsRequest {
    private static final Pattern HOST = Pattern.compile("[A-Za-z0-9._:\\[\\]-]{1,260}");

    private final AwsSettings settings;
    private final AwsConnection connection;
    private final HttpRequest head;
    private final Input input;

    AwsRequest(AwsSettings settings, AwsConnection connection, HttpRequest head, Input input) {
        this.settings = settings;
        this.connection = connection;
        this.head = head;
        this.input = input;
    }

    public Input input() {
        return input;
    }

    public AwsSettings settings() {
        return settings;
    }

    Principal user() {
        return connection.user();
    }

    public Caller caller() {
        return connection.caller();
    }

    public long nowMillis() {
        return caller().link().wallMillis();
    }

    /** Makes a call that stores messages, once the node has room for them. */
    public <R extends Reply> CompletableFuture<R> publish(Request<R> call) {
        return whenAdmitted(() -> caller().call(call));
    }

    /** The same for several calls. */
    public <T> CompletableFuture<T> whenAdmitted(Supplier<CompletableFuture<T>> calls) {
        return connection.admission().thenCompose(open -> calls.get());
    }

    /** For the trace. */
    public void noteFetched(PartitionView partition, long from, long to, String client) {
        connection.node().activity().fetched(partition, from, to, client);
    }

    /** Does work that may take long on another thread, where it holds up no socket. The result comes back to this one. */
    public <T> CompletableFuture<T> compute(Supplier<T> work) {
        return connection.compute(work);
    }

    /** A client that stops sending has given this request up. Any other request is still answered. */
    public void abandonIfClientLeaves() {
        connection.abandonIfClientLeaves();
    }

    /** The URL's path, as it was sent. */
    public String path() {
        int query = head.uri().indexOf('?');
        return query < 0 ? head.uri() : head.uri().substring(0, query);
    }

    /** How the client has reached this server, such as {@code http://localhost:4566}. */
    public String origin() {
        String host = head.headers().get(HttpHeaderNames.HOST);
        String scheme = connection.isSecure() || head.headers().contains("X-Forwarded-Proto", "https", true)
                ? "https://"
                : "http://";
        return scheme + (host != null && HOST.matcher(host).matches() ? host : connection.localAddress());
    }
}
