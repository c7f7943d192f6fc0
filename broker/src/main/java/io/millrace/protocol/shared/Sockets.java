package io.millrace.protocol.shared;

import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** The sockets of one port, whichever protocol they speak, and the limits on their number. */
public final class Sockets {
    /** Sockets that have yet to log in. Each may hold a few KiB. */
    private static final int MAX_HANDSHAKES = 10_000;

    private final int maxConnections;
    private final ChannelGroup all = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE);
    private final AtomicInteger admitted = new AtomicInteger();

    public Sockets(int maxConnections) {
        this.maxConnections = maxConnections;
    }

    /** Takes a socket that was just accepted, or closes it and returns false. */
    public boolean add(Channel socket) {
        if (all.size() - admitted.get() >= MAX_HANDSHAKES) {
            var unused = socket.close();
            return false;
        }
        return all.add(socket);
    }

    /** Counts a client that has logged in against the limit, until its socket closes. Returns false if there is no room. */
    public boolean admit(Channel socket) {
        if (admitted.incrementAndGet() > maxConnections) {
            admitted.decrementAndGet();
            return false;
        }
        var unused = socket.closeFuture().addListener(closed -> admitted.decrementAndGet());
        return true;
    }

    public String describeLimit() {
        return "connection refused: node connection limit (" + maxConnections + ") is reached";
    }

    /** Tells every client that the server is going down, and gives them this long to hang up. */
    public void closeAll(Duration patience) {
        var closed = all.newCloseFuture();
        for (Channel socket : all) {
            LinkedSocket connection = socket.pipeline().get(LinkedSocket.class);
            if (connection == null) {
                var unused = socket.close();
            } else {
                socket.eventLoop().execute(connection::shutDown);
            }
        }
        closed.awaitUninterruptibly(patience.toMillis());
    }
}
