package io.millrace.protocol.amqp10;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.ByteToMessageDecoder;

/** Cuts a connection's bytes into frames. It refuses a frame by its first eight bytes, before buffering the rest. */
final class FrameReader {
    static final long AMQP_HEADER = 0x414D5150_00010000L;
    static final long SASL_HEADER = 0x414D5150_03010000L;
    static final int PREFIX_BYTES = 8;
    static final int AMQP_FRAME = 0;
    static final int SASL_FRAME = 1;

    /** Before the client has logged in. */
    private static final int INITIAL_MAX_FRAME_BYTES = 8192;

    interface Listener {
        /** Whether the next bytes are a protocol header, as they are at first and again after SASL. */
        boolean expectsHeader();

        /** False while nothing can be taken, whatever it is. */
        boolean isListening();

        void onHeader(long header);

        /** Returns false to stop reading, and be offered the same frame again. */
        boolean onFrame(int type, int channel, byte[] body);
    }

    private final Listener listener;
    private ByteBuf unread = Unpooled.EMPTY_BUFFER;
    private int maxFrameBytes = INITIAL_MAX_FRAME_BYTES;
    private boolean discarding;

    FrameReader(Listener listener) {
        this.listener = listener;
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
            while (!discarding && unread.isReadable(PREFIX_BYTES)) {
                if (!listener.isListening()) {
                    return false;
                }
                if (listener.expectsHeader()) {
                    listener.onHeader(unread.readLong());
                } else if (!hasWholeFrame()) {
                    break;
                } else if (!offerFrame()) {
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

    private boolean offerFrame() {
        int start = unread.readerIndex();
        int size = unread.getInt(start);
        int bodyAt = 4 * unread.getUnsignedByte(start + 4);
        byte[] body = new byte[size - bodyAt];
        unread.getBytes(start + bodyAt, body);
        // A frame that fails is not offered again.
        unread.skipBytes(size);
        boolean taken = listener.onFrame(unread.getByte(start + 5), unread.getUnsignedShort(start + 6), body);
        if (!taken) {
            unread.readerIndex(start);
        }
        return taken;
    }

    private boolean hasWholeFrame() {
        long size = unread.getUnsignedInt(unread.readerIndex());
        int bodyAt = 4 * unread.getUnsignedByte(unread.readerIndex() + 4);
        if (size > maxFrameBytes || bodyAt < PREFIX_BYTES || bodyAt > size) {
            discarding = true;
            throw Condition.FRAMING_ERROR.because(
                    size > maxFrameBytes
                            ? "a frame of " + size + " bytes is larger than the maximum of " + maxFrameBytes
                            : "a frame's body starts outside it");
        }
        return unread.isReadable((int) size);
    }
}
