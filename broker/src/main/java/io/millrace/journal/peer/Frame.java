package io.millrace.journal.peer;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;

/**
 * The unit on the wire. Its header holds the payload's length (4 bytes), the kind (1), the topic (4) and the number
 * that ties a reply to its call (8). The header is the same in every version, which the handshake names.
 *
 * @param prefix a few KiB at most, which arrive as the start of the payload
 */
record Frame(Kind kind, int topic, long call, byte[] prefix, ByteBuffer payload) {
    static final int HEADER_BYTES = 17;
    static final int MAX_PAYLOAD_BYTES = 1 << 30;

    /** Sent by position, so it may only grow at its end. */
    enum Kind {
        HANDSHAKE,
        KEEP_ALIVE,
        MESSAGE,
        CALL,
        REPLY,
        FAILURE
    }

    Frame(Kind kind, int topic, long call, ByteBuffer payload) {
        this(kind, topic, call, new byte[0], payload);
    }

    static Frame of(Kind kind, long call, byte[] payload) {
        return new Frame(kind, 0, call, ByteBuffer.wrap(payload));
    }

    int headerBytes() {
        return HEADER_BYTES + prefix.length;
    }

    @SuppressWarnings("EnumOrdinal")
    void writeHeader(ByteBuf out) {
        out.writeInt(prefix.length + payload.remaining())
                .writeByte(kind.ordinal())
                .writeInt(topic)
                .writeLong(call)
                .writeBytes(prefix);
    }
}
