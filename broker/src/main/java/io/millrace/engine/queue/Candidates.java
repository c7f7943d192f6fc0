package io.millrace.engine.queue;

import java.util.Comparator;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Consumers that want the same messages: all that have room, and perhaps others. Who else is among them never changes a choice,
 * so they are not saved.
 */
final class Candidates {
    static final Comparator<Subscriber> SERVING_ORDER = (a, b) -> a.priority() != b.priority()
            ? Integer.compare(b.priority(), a.priority())
            : Long.compare(a.turn(), b.turn());

    private final TreeSet<Subscriber> sorted = new TreeSet<>(SERVING_ORDER);

    void add(Subscriber subscriber) {
        sorted.add(subscriber);
    }

    boolean remove(Subscriber subscriber) {
        return sorted.remove(subscriber);
    }

    /** The first that has room. */
    @Nullable
    Subscriber next() {
        while (!sorted.isEmpty()) {
            if (sorted.first().hasRoom()) {
                return sorted.first();
            }
            sorted.pollFirst();
        }
        return null;
    }
}
