package io.millrace.admin;

import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;

/** One connection's part of the memory that all answers share, from when they are put together until they are sent. */
public final class AnswerRoom {
    /** An answer of this size always has room, so that slow readers of large ones fail no probe. */
    private static final int SMALL_BYTES = 64 << 10;

    private final AtomicLong freeBytes;
    private long heldBytes;

    AnswerRoom(AtomicLong freeBytes) {
        this.freeBytes = freeBytes;
    }

    /** Counts bytes that are in memory already, and returns whether there was any room left for them. */
    public synchronized boolean take(long bytes) {
        heldBytes += bytes;
        return freeBytes.getAndAdd(-bytes) > 0 || bytes <= 0 || heldBytes <= SMALL_BYTES;
    }

    /** The same for an answer that is dropped if there was none. It lets go in that very step, so that the last of several rivals gets through. */
    public synchronized void takeOrDrop(long bytes) {
        long held = heldBytes;
        LongPredicate fits = free -> free > 0 || held + bytes <= SMALL_BYTES;
        if (!fits.test(freeBytes.getAndUpdate(free -> fits.test(free) ? free - bytes : free + held))) {
            heldBytes = 0;
            throw exhausted();
        }
        heldBytes += bytes;
    }

    /** For a request that takes messages, whose answer cannot be dropped afterwards. */
    public void requireSome() {
        if (freeBytes.get() <= 0) {
            throw exhausted();
        }
    }

    static HttpRefusal exhausted() {
        return new HttpRefusal(
                HttpResponseStatus.SERVICE_UNAVAILABLE,
                "this node has no more memory for answers; try again, or ask for a page, some columns or one vhost");
    }

    /** Like {@link #take}, for all that it is to hold from now on. */
    synchronized boolean hold(long bytes) {
        return take(bytes - heldBytes);
    }
}
