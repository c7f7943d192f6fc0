package io.millrace.journal.peer;

import io.millrace.codec.MalformedException;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Gathers each frame straight into one heap array of its length, from input that is split at any byte. */
final class FrameReader {
    private static final Frame.Kind[] KINDS = Frame.Kind.values();

    private final ByteBuffer header = ByteBuffer.allocate(Frame.HEADER_BYTES);
    private @Nullable Frame partial;

    /** Takes bytes up to the end of one frame, and returns that frame once it is whole. */
    @Nullable
    Frame read(ByteBuf in, int maxPayloadBytes) {
        if (partial == null) {
            if (!fill(header, in)) {
                return null;
            }
            partial = parseHeader(maxPayloadBytes);
        }
        Frame frame = partial;
        if (!fill(frame.payload(), in)) {
            return null;
        }
        partial = null;
        return frame;
    }

    private Frame parseHeader(int maxPayloadBytes) {
        int length = header.getInt();
        int kind = Byte.toUnsignedInt(header.get());
        int topic = header.getInt();
        long call = header.getLong();
        header.clear();
        if (length < 0 || length > maxPayloadBytes) {
            throw new MalformedException("a frame is longer than " + maxPayloadBytes + " bytes");
        }
        if (kind >= KINDS.length) {
            throw new MalformedException("a frame is of an unknown kind");
        }
        return new Frame(KINDS[kind], topic, call, ByteBuffer.allocate(length));
    }

    /** Says whether the target is full, and then leaves it ready to be read. */
    private static boolean fill(ByteBuffer target, ByteBuf in) {
        int count = Math.min(target.remaining(), in.readableBytes());
        in.readBytes(target.array(), target.arrayOffset() + target.position(), count);
        target.position(target.position() + count);
        if (target.hasRemaining()) {
            return false;
        }
        target.flip();
        return true;
    }
}
