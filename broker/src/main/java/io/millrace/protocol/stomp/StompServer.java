package io.millrace.protocol.stomp;

import io.millrace.node.Authenticator;
import io.millrace.node.Node;
import io.millrace.protocol.shared.Sockets;
import io.netty.channel.Channel;
import java.time.Duration;

/** Serves STOMP on the sockets that it is given, directly or within a WebSocket. */
public final class StompServer {

    private final StompSettings settings;
    private final Node node;
    private final Authenticator authenticator;
    private final Sockets sockets;

    public StompServer(StompSettings settings, Node node, Authenticator authenticator) {
        this.settings = settings;
        this.node = node;
        this.authenticator = authenticator;
        this.sockets = new Sockets(settings.maxConnections());
    }

    /** Takes over a socket that was just accepted. */
    public void accept(Channel socket) {
        if (!sockets.add(socket)) {
            return;
        }
        StompConnection connection = new StompConnection(this, socket);
        socket.pipeline()
                .addLast(
                        new WebSocketUpgrade(
                                new Origins(settings.origins(), authenticator.browsers()), connection::useWebSocket),
                        connection);
    }

    /** Tells every client that the server is going down, and gives them this long to hang up. */
    public void closeConnections(Duration patience) {
        sockets.closeAll(patience);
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
        if (!sockets.admit(socket)) {
            throw new StompException(
                    "Bad CONNECT",
                    "Connection refused: node connection limit (" + settings.maxConnections() + ") is reached");
        }
    }
}
