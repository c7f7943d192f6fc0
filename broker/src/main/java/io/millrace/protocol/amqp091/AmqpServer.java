package io.millrace.protocol.amqp091;

import io.millrace.node.Authenticator;
import io.millrace.node.Node;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Serves AMQP 0-9-1 on the sockets that it is given. */
public final class AmqpServer {
    /** Sockets that have yet to log in. Each may hold a few KiB. */
    private static final int MAX_HANDSHAKES = 10_000;

    private final AmqpSettings settings;
    private final Node node;
    private final Authenticator authenticator;
    private final ChannelGroup sockets = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE);
    private final AtomicInteger admitted = new AtomicInteger();

    public AmqpServer(AmqpSettings settings, Node node, Authenticator authenticator) {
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
        socket.pipeline().addLast(new AmqpConnection(this, socket));
    }

    /** Tells every client that the server is going down, and gives them this long to hang up. */
    public void closeConnections(Duration patience) {
        var closed = sockets.newCloseFuture();
        for (Channel socket : sockets) {
            AmqpConnection connection = socket.pipeline().get(AmqpConnection.class);
            if (connection != null) {
                socket.eventLoop().execute(connection::shutDown);
            }
        }
        closed.awaitUninterruptibly(patience.toMillis());
    }

    AmqpSettings settings() {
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
            throw ReplyCode.NOT_ALLOWED.because(
                    "connection refused: node connection limit (" + settings.maxConnections() + ") is reached");
        }
        var unused = socket.closeFuture().addListener(closed -> admitted.decrementAndGet());
    }
}
