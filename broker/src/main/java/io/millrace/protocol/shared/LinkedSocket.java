package io.millrace.protocol.shared;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.io.IOException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ties a socket to a link. Input, effects and room on either side all lead to one {@link #takeTurn}, which never runs
 * within itself. All but {@link #wake} runs on the socket's event loop.
 */
public abstract class LinkedSocket extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(LinkedSocket.class);

    protected final Channel socket;
    private final AtomicBoolean wakeIsPending = new AtomicBoolean();
    private final Runnable onWake = this::answerWake;
    private boolean inputEnded;
    private boolean working;

    protected LinkedSocket(Channel socket) {
        this.socket = socket;
    }

    /** Sends what the socket has room for, reads what the node has room for, and flushes both. */
    protected abstract void takeTurn();

    /** From any thread. Wake-ups that come before the turn share it. */
    public final void wake() {
        if (!wakeIsPending.getAndSet(true)) {
            try {
                socket.eventLoop().execute(onWake);
            } catch (RejectedExecutionException e) {
                LOG.debug("The server has stopped, and {} with it", socket.remoteAddress());
            }
        }
    }

    /** The server is going down. A protocol that can say so does. */
    public void shutDown() {
        var unused = socket.close();
    }

    protected final void work() {
        if (working || !socket.isActive()) {
            return;
        }
        working = true;
        try {
            takeTurn();
        } catch (RuntimeException | OutOfMemoryError e) {
            closeAfter(e);
        } finally {
            working = false;
        }
    }

    /** Whether the client has sent its last byte. It may still be reading. */
    protected final boolean inputEnded() {
        return inputEnded;
    }

    /** A client is held back by no longer reading its socket. */
    protected final void readWhile(boolean wanted) {
        if (!inputEnded) {
            socket.config().setAutoRead(wanted);
        }
    }

    /** Without a last word, since a frame may be half written. */
    protected void closeAfter(Throwable cause) {
        if (cause instanceof IOException) {
            LOG.debug("Lost {}: {}", socket.remoteAddress(), cause.toString());
        } else {
            LOG.error("Closing {} after an internal error", socket.remoteAddress(), cause);
        }
        var unused = socket.close();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            work();
        }
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        closeAfter(cause);
    }

    private void answerWake() {
        wakeIsPending.set(false);
        work();
    }
}
