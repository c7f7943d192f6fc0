package io.millrace.store;

import io.millrace.message.Body;
import io.millrace.message.Message;
import java.util.HashMap;
import java.util.Map;

/** Weighs the messages that are only in memory. A large body counts once, however many logs hold it. */
final class UnsavedMessages {
    private final Map<Body, Integer> holders = new HashMap<>();
    private long bytes;

    long bytes() {
        return bytes;
    }

    void add(Message message) {
        Body body = message.body();
        boolean alreadyCounted = isShareable(message) && holders.merge(body, 1, Integer::sum) > 1;
        bytes += message.weight() - (alreadyCounted ? body.size() : 0);
    }

    void remove(Message message) {
        Body body = message.body();
        boolean stillCounted = isShareable(message)
                && holders.computeIfPresent(body, (same, count) -> count == 1 ? null : count - 1) != null;
        bytes -= message.weight() - (stillCounted ? body.size() : 0);
    }

    private static boolean isShareable(Message message) {
        return message.weight() > SegmentWriter.MAX_INLINE_BODY_BYTES
                && message.body().size() > SegmentWriter.MAX_INLINE_BODY_BYTES;
    }
}
