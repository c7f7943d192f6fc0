package io.millrace.protocol.shared;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import org.jspecify.annotations.Nullable;

/** Gathers a connection's outgoing frames, so that many leave in one write. */
public class WriteBuffer {
    /** Small, because a client that stops reading keeps its last buffers. */
    private static final int WRITE_BYTES = 16 << 10;

    private final Channel socket;
    private @Nullable ByteBuf buffer;
    private boolean wroteSinceAsked;

    public WriteBuffer(Channel socket) {
        this.socket = socket;
    }

    /** Where to add the next bytes. It is another buffer after each flush. */
    public final ByteBuf buffer() {
        if (buffer == null) {
            buffer = socket.alloc().ioBuffer(4096);
        }
        return buffer;
    }

    /** Whether the socket takes more. Once enough has gathered, it is written first. */
    public final boolean hasRoom() {
        if (buffer != null && buffer.writerIndex() >= WRITE_BYTES) {
            flush();
        }
        return socket.isWritable();
    }

    public final void flush() {
        ByteBuf full = buffer;
        if (full != null) {
            buffer = null;
            wroteSinceAsked = true;
            var unused = socket.writeAndFlush(full, socket.voidPromise());
        }
    }

    public final void flushAndClose() {
        flush();
        var unused = socket.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    public final void release() {
        if (buffer != null) {
            buffer.release();
            buffer = null;
        }
    }

    final boolean wroteSinceAsked() {
        boolean wrote = wroteSinceAsked;
        wroteSinceAsked = false;
        return wrote;
    }
}
