package io.millrace.protocol.amqp091;

import io.millrace.node.Authenticator;
import io.millrace.node.Node;
import io.millrace.protocol.shared.LinkedSocket;
import io.millrace.protocol.shared.Sockets;
import io.netty.channel.Channel;

/** Serves AMQP 0-9-1 on the sockets that it is given. */
public final class AmqpServer {
    private final AmqpSettings settings;
    private final Node node;
    private final Authenticator authenticator;
    private final Sockets sockets;

    public AmqpServer(AmqpSettings settings, Node node, Authenticator authenticator, Sockets sockets) {
        this.settings = settings;
        this.node = node;
        this.authenticator = authenticator;
        this.sockets = sockets;
    }

    /** The handler of a socket from which nothing has been taken yet. */
    public LinkedSocket serve(Channel socket) {
        return new AmqpConnection(this, socket);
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
        if (!sockets.admit(socket)) {
            throw ReplyCode.NOT_ALLOWED.because(sockets.describeLimit());
        }
    }
}
