package io.millrace.protocol.stomp;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The framing of RFC 6455. Netty's decoder gathers each frame whole, outside the node's budgets, and many clients put a
 * message of any size into one frame. This one passes payload on as it comes.
 */
final class WebSocketFrames {
    static final int TEXT = 1;
    static final int BINARY = 2;
    static final int CLOSE = 8;
    static final int PONG = 10;
    private static final int PING = 9;
    private static final int FINAL = 0x80;
    private static final int MASKED = 0x80;
    private static final int MAX_SHORT_LENGTH = 125;
    private static final int LENGTH_IN_TWO_BYTES = 126;
    private static final int LENGTH_IN_EIGHT_BYTES = 127;
    private static final int MASK_BYTES = 4;

    private final ByteBuffer header = ByteBuffer.allocate(2 + Long.BYTES + MASK_BYTES);
    private int opcode;
    private long length;
    private long position;
    private int mask;
    private byte[] control = {};
    private byte @Nullable [] unansweredPing;
    private boolean closed;
    private @Nullable String fault;

    static ByteBuf writeHeader(ByteBuf out, int opcode, long length) {
        out.writeByte(FINAL | opcode);
        if (length <= MAX_SHORT_LENGTH) {
            return out.writeByte((int) length);
        }
        return length <= 0xFFFF
                ? out.writeByte(LENGTH_IN_TWO_BYTES).writeShort((int) length)
                : out.writeByte(LENGTH_IN_EIGHT_BYTES).writeLong(length);
    }

    /** Leaves in the buffer only the payload of data frames, unmasked. */
    void unwrap(ByteBuf bytes) {
        int kept = bytes.readerIndex();
        for (int at = kept; at < bytes.writerIndex() && !closed && fault == null; at++) {
            if (position == length) {
                addToHeader(bytes.getByte(at));
                continue;
            }
            byte plain = (byte) (bytes.getByte(at) ^ Integer.rotateLeft(mask, 8 * ((int) position + 1)));
            if (opcode < CLOSE) {
                bytes.setByte(kept++, plain);
            } else {
                control[(int) position] = plain;
            }
            position++;
            endFrameIfWhole();
        }
        bytes.writerIndex(kept);
    }

    /** Whether the client has said that nothing follows. */
    boolean isClosed() {
        return closed;
    }

    /** Why the rest of the input cannot be read, or null. */
    @Nullable
    String fault() {
        return fault;
    }

    /** Only the latest needs an answer. */
    byte @Nullable [] takePing() {
        byte[] ping = unansweredPing;
        unansweredPing = null;
        return ping;
    }

    private void addToHeader(byte next) {
        if (header.put(next).position() < 2) {
            return;
        }
        int shortLength = header.get(1) & ~MASKED & 0xFF;
        int lengthBytes =
                shortLength == LENGTH_IN_EIGHT_BYTES ? Long.BYTES : shortLength == LENGTH_IN_TWO_BYTES ? 2 : 0;
        opcode = header.get(0) & ~FINAL & 0xFF;
        boolean isControl = opcode >= CLOSE && opcode <= PONG && (header.get(0) & FINAL) != 0 && lengthBytes == 0;
        if ((header.get(1) & MASKED) == 0 || (opcode > BINARY && !isControl)) {
            fault = "a WebSocket frame is unmasked, or of an unknown kind";
        } else if (header.position() == 2 + lengthBytes + MASK_BYTES) {
            length = lengthBytes == 0 ? shortLength : lengthBytes == 2 ? header.getChar(2) : header.getLong(2);
            fault = length < 0 ? "a WebSocket frame has a negative length" : null;
            mask = header.getInt(2 + lengthBytes);
            position = 0;
            control = isControl ? new byte[shortLength] : control;
            header.clear();
            endFrameIfWhole();
        }
    }

    private void endFrameIfWhole() {
        if (position == length) {
            closed = opcode == CLOSE;
            unansweredPing = opcode == PING ? control : unansweredPing;
        }
    }
}
