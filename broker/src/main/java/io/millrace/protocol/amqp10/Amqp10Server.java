package io.millrace.protocol.amqp10;

import io.millrace.node.Authenticator;
import io.millrace.node.Node;
import io.millrace.protocol.shared.LinkedSocket;
import io.millrace.protocol.shared.Sockets;
import io.netty.channel.Channel;

/** Serves AMQP 1.0 on the sockets that it is given. */
public final class Amqp10Server {
    private final Amqp10Settings settings;
    private final Node node;
    private final Authenticator authenticator;
    private final Sockets sockets;
    private final Containers containers = new Containers();

    public Amqp10Server(Amqp10Settings settings, Node node, Authenticator authenticator, Sockets sockets) {
        this.settings = settings;
        this.node = node;
        this.authenticator = authenticator;
        this.sockets = sockets;
    }

    /** Whether a client that starts with these eight bytes wants this protocol, with SASL or without. */
    public static boolean isAskedFor(long header) {
        return header == FrameReader.SASL_HEADER || header == FrameReader.AMQP_HEADER;
    }

    /** The handler of a socket from which nothing has been taken yet. */
    public LinkedSocket serve(Channel socket) {
        return new Amqp10Connection(this, socket);
    }

    Amqp10Settings settings() {
        return settings;
    }

    Node node() {
        return node;
    }

    Authenticator authenticator() {
        return authenticator;
    }

    Sockets sockets() {
        return sockets;
    }

    Containers containers() {
        return containers;
    }
}
