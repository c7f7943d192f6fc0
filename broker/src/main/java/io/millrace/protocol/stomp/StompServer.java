package io.millrace.protocol.stomp;

import io.millrace.node.Authenticator;
import io.millrace.node.Node;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Serves STOMP on the sockets that it is given, directly or within a WebSocket. */
public final class StompServer {
    /** Sockets that have yet to log in. Each may hold a few KiB. */
    private static final int MAX_HANDSHAKES = 10_000;

    private final StompSettings settings;
    private final Node node;
    private final Authenticator authenticator;
    private final ChannelGroup sockets = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE);
    private final AtomicInteger admitted = new AtomicInteger();

    public StompServer(StompSettings settings, Node node, Authenticator authenticator) {
        this.settings = settings;
        this.node = node;
        this.authenticator = authenticator;
    }

    /** Takes over a socket that was just accepted. */
    public void accept(Channel socket) {
        if (sockets.size() - admitted.get() >= MAX_HANDSHAKES) {
            var unused = socket.close();
            return;
        }
        sockets.add(socket);
        StompConnection connection = new StompConnection(this, socket);
        socket.pipeline()
                .addLast(
                        new WebSocketUpgrade(
                                new Origins(settings.origins(), authenticator.browsers()), connection::useWebSocket),
                        connection);
    }

    /** Tells every client that the server is going down, and gives them this long to hang up. */
    public void closeConnections(Duration patience) {
        var closed = sockets.newCloseFuture();
        for (Channel socket : sockets) {
            StompConnection connection = socket.pipeline().get(StompConnection.class);
            if (connection != null) {
                socket.eventLoop().execute(connection::shutDown);
            }
        }
        closed.awaitUninterruptibly(patience.toMillis());
    }

    StompSettings settings() {
        return settings;
    }

    Node node() {
        return node;
    }

    Authenticator authenticator() {
        return authenticator;
    }

    /** Counts a client that has logged in against the limit, until its socket closes. */
    void admit(Channel socket) {
        if (admitted.incrementAndGet() > settings.maxConnections()) {
            admitted.decrementAndGet();
            throw new StompException(
                    "Bad CONNECT",
                    "Connection refused: node connection limit (" + settings.maxConnections() + ") is reached");
        }
        var unused = socket.closeFuture().addListener(closed -> admitted.decrementAndGet());
    }
}
