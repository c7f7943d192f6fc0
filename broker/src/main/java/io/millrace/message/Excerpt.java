package io.millrace.message;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A part of a log, which stays readable whatever becomes of the log. One thread at a time uses it, and must close it. */
public interface Excerpt extends AutoCloseable {
    /** The room that {@link #copy} needs beyond a body's size, and may overwrite. */
    int SLACK_BYTES = 4;

    /** One past its last offset. */
    long end();

    /** An estimate of its size. */
    long bytes();

    /** If not, {@link #next} and {@link #copy} may wait for the disk. */
    boolean isInMemory();

    /** Whether a part of it was saved so long ago that its reader is not keeping up, and the system may not have it cached. */
    boolean isOld();

    /** The next message, or null at the end. The first may start before the offset that was asked for. */
    @Nullable
    Placed next();

    /** Puts the body of one of its messages at the buffer's position, and moves that on. */
    void copy(Body body, ByteBuffer into);

    /** The first bytes of the body of one of its messages. Nobody may change them. */
    byte[] start(Body body, int maxBytes);

    @Override
    void close();
}
