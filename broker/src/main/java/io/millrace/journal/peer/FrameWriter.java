package io.millrace.journal.peer;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Keeps frames on the heap until the socket has room, and copies them to direct memory a slice at a time. The frames
 * of one turn of the loop share a slice, and so one system call.
 */
final class FrameWriter {
    static final int SLICE_BYTES = 256 << 10;

    private final Channel channel;
    private final Deque<Frame> waiting = new ArrayDeque<>();
    private @Nullable ByteBuffer largest;
    private long unsentBytes;
    private boolean headerSent;
    private boolean scheduled;

    FrameWriter(Channel channel) {
        this.channel = channel;
    }

    /** Uses up the frame's payload. */
    void add(Frame frame) {
        waiting.add(frame);
        unsentBytes += frame.headerBytes() + frame.payload().remaining();
        if (frame.payload().remaining() > largestBytes()) {
            largest = frame.payload();
        }
        resume();
    }

    /** What waits besides the largest payload: one frame of any size must be able to pass. */
    long backlogBytes() {
        return unsentBytes - largestBytes();
    }

    void resume() {
        if (!scheduled && !waiting.isEmpty() && channel.isWritable()) {
            scheduled = true;
            channel.eventLoop().execute(() -> {
                scheduled = false;
                writeSlice();
                resume();
            });
        }
    }

    void writeSlice() {
        if (waiting.isEmpty() || !channel.isWritable()) {
            return;
        }
        int size = (int) Math.min(unsentBytes, SLICE_BYTES);
        ByteBuf slice = channel.alloc().ioBuffer(size, size);
        while (!waiting.isEmpty() && copy(waiting.element(), slice)) {
            waiting.remove();
            headerSent = false;
        }
        if (largestBytes() == 0) {
            largest = null;
        }
        unsentBytes -= slice.readableBytes();
        var unused = channel.writeAndFlush(slice, channel.voidPromise());
    }

    /** Lets go of the payloads, since a reply that is never sent may keep a closed connection in memory. */
    void discard() {
        waiting.clear();
        largest = null;
    }

    /** Copies as much as fits, and says whether that was all. */
    private boolean copy(Frame frame, ByteBuf slice) {
        if (!headerSent) {
            if (slice.writableBytes() < frame.headerBytes()) {
                return false;
            }
            frame.writeHeader(slice);
            headerSent = true;
        }
        ByteBuffer payload = frame.payload();
        int end = payload.limit();
        slice.writeBytes(payload.limit(Math.min(end, payload.position() + slice.writableBytes())));
        return !payload.limit(end).hasRemaining();
    }

    private int largestBytes() {
        return largest == null ? 0 : largest.remaining();
    }
}
