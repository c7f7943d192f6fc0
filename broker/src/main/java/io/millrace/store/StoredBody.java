package io.millrace.store;

import io.millrace.message.Body;
import org.jspecify.annotations.Nullable;

/** A large body in a segment, as chunks that each have a checksum, so that it can be sent a part at a time. */
public final class StoredBody implements Body {
    public static final int CHUNK_BYTES = 16 << 10;

    private final Segment segment;
    private final long position;
    private final int size;

    StoredBody(Segment segment, long position, int size) {
        this.segment = segment;
        this.position = position;
        this.size = size;
    }

    @Override
    public int size() {
        return size;
    }

    /** Keeps the file until {@link #unpin}. Call it on the engine's thread, in the turn that produced this body. */
    public void pin() {
        segment.pins().incrementAndGet();
    }

    /** The same in any later turn. Returns false if that is too late. */
    public boolean tryPin() {
        if (segment.isGivenUp()) {
            return false;
        }
        pin();
        return true;
    }

    public void unpin() {
        segment.pins().decrementAndGet();
    }

    Segment segment() {
        return segment;
    }

    long position() {
        return position;
    }

    /** The chunk that starts at this byte of the body. */
    Span chunk(int from) {
        long checksums = (long) (from / CHUNK_BYTES) * Span.CHECKSUM_BYTES;
        return new Span(position + from + checksums, Math.min(CHUNK_BYTES, size - from));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StoredBody that && segment == that.segment && position == that.position;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(31 * segment.id() + position);
    }
}
