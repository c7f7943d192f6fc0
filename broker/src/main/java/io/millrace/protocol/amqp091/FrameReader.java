package io.millrace.protocol.amqp091;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.nio.ByteBuffer;

/** Cuts a connection's bytes into frames. It refuses a frame by its first seven bytes, before buffering the rest. */
final class FrameReader {
    /** Before the client has agreed on a limit. */
    private static final int INITIAL_MAX_FRAME_BYTES = 8192;

    /** "AMQP" 1 1 0 9, which old clients send for the same protocol. */
    private static final long OLD_PROTOCOL_HEADER = 0x414D5150_01010009L;

    interface Listener {
        void onProtocolHeader(boolean supported);

        /** Returns false to stop reading, and be offered the same frame again. The payload is valid during the call. */
        boolean onFrame(int type, int channel, ByteBuffer payload);
    }

    private final Listener listener;
    private ByteBuf unread = Unpooled.EMPTY_BUFFER;
    private int maxFrameBytes = INITIAL_MAX_FRAME_BYTES;
    private boolean greeted;
    private boolean discarding;

    FrameReader(Listener listener) {
        this.listener = listener;
    }

    /** A server does not begin with a protocol header. */
    void expectServer() {
        greeted = true;
    }

    void setMaxFrameBytes(int bytes) {
        maxFrameBytes = bytes;
    }

    /** Takes over a buffer. */
    void add(ByteBufAllocator allocator, ByteBuf bytes) {
        unread = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(allocator, unread, bytes);
    }

    /** Offers each whole frame to the listener, and returns false if it put one off. */
    boolean readFrames() {
        try {
            if (!greeted && !discarding && unread.isReadable(Long.BYTES)) {
                long header = unread.readLong();
                greeted = header == Frames.PROTOCOL_HEADER || header == OLD_PROTOCOL_HEADER;
                discarding = !greeted;
                listener.onProtocolHeader(greeted);
            }
            while (greeted && !discarding && hasWholeFrame()) {
                int start = unread.readerIndex();
                int length = unread.getInt(start + 3);
                // A frame that fails is not offered again.
                unread.skipBytes(length + Frames.OVERHEAD_BYTES);
                ByteBuffer payload = unread.internalNioBuffer(start + Frames.PREFIX_BYTES, length);
                if (!listener.onFrame(unread.getByte(start), unread.getUnsignedShort(start + 1), payload)) {
                    unread.readerIndex(start);
                    return false;
                }
            }
            return true;
        } finally {
            if (discarding || !unread.isReadable()) {
                release();
            } else {
                unread.discardSomeReadBytes();
            }
        }
    }

    void discardTheRest() {
        discarding = true;
    }

    void release() {
        unread.release();
        unread = Unpooled.EMPTY_BUFFER;
    }

    private boolean hasWholeFrame() {
        if (!unread.isReadable(Frames.PREFIX_BYTES)) {
            return false;
        }
        int start = unread.readerIndex();
        int type = unread.getUnsignedByte(start);
        long length = unread.getUnsignedInt(start + 3);
        if ((type < Frames.METHOD || type > Frames.BODY) && type != Frames.HEARTBEAT) {
            throw lostTrack("unknown frame type " + type);
        }
        // Like RabbitMQ, it bears with clients that forget to count the framing.
        if (length > maxFrameBytes) {
            throw lostTrack("frame of " + length + " bytes is larger than the maximum of " + maxFrameBytes);
        }
        if (!unread.isReadable((int) length + Frames.OVERHEAD_BYTES)) {
            return false;
        }
        if (unread.getUnsignedByte(start + Frames.PREFIX_BYTES + (int) length) != Frames.END) {
            throw lostTrack("invalid frame end marker");
        }
        return true;
    }

    private ConnectionException lostTrack(String why) {
        discarding = true;
        return new ConnectionException(ReplyCode.FRAME_ERROR, why, Method.NONE);
    }
}
