package io.millrace.protocol.shared;

import io.millrace.node.Link;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A socket that carries frames both ways for as long as its client stays, and is closed if that client stalls. */
public abstract class WatchedSocket<W extends WriteBuffer> extends LinkedSocket {
    private static final Logger LOG = LoggerFactory.getLogger(WatchedSocket.class);

    private static final Duration STALL_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration HANG_UP_TIMEOUT = Duration.ofSeconds(1);

    /** Only answers that bypass the link can pile up this far, for a client that sends and never reads. */
    private static final long MAX_UNSENT_BYTES = 1 << 20;

    protected final W out;
    protected final Watchdog watchdog;
    private final Duration handshakeTimeout;

    protected WatchedSocket(Channel socket, W out, Duration handshakeTimeout) {
        super(socket);
        this.out = out;
        this.watchdog = new Watchdog(socket, out, this::abort);
        this.handshakeTimeout = handshakeTimeout;
    }

    /** Takes over a buffer. A turn follows. */
    protected abstract void onInput(ByteBufAllocator allocator, ByteBuf bytes);

    protected abstract void onSocketClosed();

    /** From then on a time-out is not worth a warning. */
    protected abstract boolean hasSaidLastWord();

    @Override
    public final void channelActive(ChannelHandlerContext context) {
        watchdog.setDeadline(handshakeTimeout, "the handshake took longer than " + handshakeTimeout.toMillis() + " ms");
    }

    @Override
    public final void channelRead(ChannelHandlerContext context, Object bytes) {
        watchdog.noteInput();
        onInput(context.alloc(), (ByteBuf) bytes);
        work();
    }

    @Override
    public final void channelWritabilityChanged(ChannelHandlerContext context) {
        if (socket.isWritable()) {
            watchdog.onOutputMoved();
            wake();
        }
    }

    @Override
    public final void channelInactive(ChannelHandlerContext context) {
        watchdog.stop();
        out.release();
        onSocketClosed();
    }

    protected final boolean hasTooMuchUnsent() {
        return socket.bytesBeforeWritable() > MAX_UNSENT_BYTES;
    }

    protected final void watchStalledOutput(Link link) {
        watchdog.onOutputStalled(STALL_TIMEOUT, link::isHoldingOthersUp);
    }

    /** A client that stalls within a large message would keep its memory from others. */
    protected final void awaitRestOfMessage(boolean hasGrown) {
        if (hasGrown || !watchdog.hasDeadline()) {
            watchdog.setDeadline(STALL_TIMEOUT, "it stopped in the middle of a message");
        }
    }

    protected final void awaitLastFrames() {
        watchdog.setDeadline(STALL_TIMEOUT, "it did not read its last frames");
    }

    /** Closing at once could reset the connection, and the client would never read our last word. */
    protected final void awaitHangUp() {
        watchdog.setDeadline(HANG_UP_TIMEOUT, "it did not hang up");
    }

    private void abort(String why) {
        if (!hasSaidLastWord()) {
            LOG.warn("Closing {}: {}", socket.remoteAddress(), why);
        }
        var unused = socket.close();
    }
}
