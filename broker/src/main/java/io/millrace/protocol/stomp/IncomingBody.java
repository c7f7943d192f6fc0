package io.millrace.protocol.stomp;

import static java.util.Objects.requireNonNull;

import io.millrace.node.Link;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers one frame's body, in memory that the node has granted. */
final class IncomingBody {
    /** A connection may gather this much without asking. No frame but {@code SEND} may have more. */
    static final int MAX_UNRESERVED_BYTES = 8 << 10;

    private static final int UNTIL_NUL = -1;
    private static final byte[] NO_BYTES = {};

    private final @Nullable Link link;
    private final int maxBytes;
    private final long length;
    private byte[] bytes = NO_BYTES;
    private int received;
    private long reservedBytes;

    /** @param link null before the client has logged in */
    IncomingBody(Frame frame, @Nullable Link link, int maxMessageBytes) {
        this.link = link;
        this.maxBytes = frame.verb() == Frame.Verb.SEND && link != null ? maxMessageBytes : MAX_UNRESERVED_BYTES;
        this.length = frame.number("content-length", 0, Long.MAX_VALUE, UNTIL_NUL);
        requireAllowed(length);
    }

    /** Finds room for what has come, or for all if the length is known. After a no, a wake-up follows. */
    boolean makeRoom(FrameReader in) {
        long needed = length == UNTIL_NUL ? (long) received + in.availableBeforeEnd() : length;
        if (needed <= bytes.length) {
            return true;
        }
        requireAllowed(needed);
        int size = (int) Math.min(maxBytes, Math.max(needed, 2L * bytes.length));
        if (size > MAX_UNRESERVED_BYTES) {
            // Two that each held a part and waited for more could wait for ever.
            boolean urgent = reservedBytes > 0;
            if (!requireNonNull(link).reserve(size - reservedBytes, urgent)) {
                if (urgent) {
                    throw new StompException(
                            "Out of memory",
                            "too many large messages are under way; with a content-length, this one would wait its turn");
                }
                return false;
            }
            reservedBytes = size;
        }
        bytes = Arrays.copyOf(bytes, size);
        return true;
    }

    /** Returns the body once its frame has ended. Call {@link #makeRoom} first. */
    byte @Nullable [] read(FrameReader in) {
        int count = length == UNTIL_NUL ? in.availableBeforeEnd() : Math.min(bytes.length - received, in.available());
        in.read(bytes, received, count);
        received += count;
        if (!in.readEnd()) {
            return null;
        }
        return received == bytes.length ? bytes : Arrays.copyOf(bytes, received);
    }

    /** Whether it holds memory that other clients may be waiting for. */
    boolean holdsReservation() {
        return reservedBytes > 0;
    }

    void release() {
        if (link != null) {
            link.release(reservedBytes);
        }
        reservedBytes = 0;
    }

    private void requireAllowed(long size) {
        if (size > maxBytes) {
            throw new StompException(
                    "Frame too large", "message size " + size + " is larger than configured max size " + maxBytes);
        }
    }
}
