package io.millrace.protocol.amqp091;

import io.millrace.node.Authenticator;
import io.millrace.node.Node;
import io.millrace.protocol.shared.LinkedSocket;
import io.millrace.protocol.shared.Sockets;
import io.netty.channel.Channel;
import io.netty.util.AttributeKey;

/** Serves AMQP 0-9-1 on the sockets that it is given. */
public final class AmqpServer {
    /** The capability of giving stamps, and of dropping a message whose stamp it has seen. */
    public static final String STAMPS = "link_stamps";

    /** A property of the server that, unlike its name, no other cluster has. */
    public static final String CLUSTER_ID = "cluster_id";

    static final AttributeKey<String> KNOWN_USER = AttributeKey.valueOf(AmqpServer.class, "user");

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

    /** Takes over a socket whose other end is in this process. It may log in as this user by SASL EXTERNAL. */
    public void acceptAs(Channel socket, String user) {
        if (sockets.add(socket)) {
            socket.attr(KNOWN_USER).set(user);
            socket.pipeline().addLast(serve(socket));
        }
    }

    public int maxMessageBytes() {
        return settings.maxMessageBytes();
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
