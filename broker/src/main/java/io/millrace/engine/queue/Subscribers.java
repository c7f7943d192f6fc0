package io.millrace.engine.queue;

import io.millrace.engine.core.SmallSets;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Chooses which consumer of a queue gets the next message. */
final class Subscribers {
    private static final Comparator<Subscriber> SERVING_ORDER = (a, b) -> a.priority() != b.priority()
            ? Integer.compare(b.priority(), a.priority())
            : Long.compare(a.turn(), b.turn());

    /** In the order of their arrival. */
    private Set<Subscriber> all = Collections.emptySet();

    /** All that have room, and perhaps others. Who else is in it never changes a choice, so it is not saved. */
    private final TreeSet<Subscriber> candidates = new TreeSet<>(SERVING_ORDER);

    int size() {
        return all.size();
    }

    /** Those that are passing come last, as they do after a restart. */
    List<Subscriber> list() {
        return all.stream().sorted(Comparator.comparing(Subscriber::isPassing)).toList();
    }

    boolean areAllPassing() {
        return all.stream().allMatch(Subscriber::isPassing);
    }

    boolean hasExclusive() {
        return all.size() == 1 && all.iterator().next().isExclusive();
    }

    void add(Subscriber subscriber) {
        all = SmallSets.with(all, subscriber);
        candidates.add(subscriber);
    }

    void remove(Subscriber subscriber) {
        all = SmallSets.without(all, subscriber);
        candidates.remove(subscriber);
    }

    void resume(Subscriber subscriber) {
        candidates.add(subscriber);
    }

    @Nullable
    Subscriber next() {
        while (!candidates.isEmpty()) {
            if (candidates.first().hasRoom()) {
                return candidates.first();
            }
            candidates.pollFirst();
        }
        return null;
    }

    /** The earliest of the highest priority, but only once the one that it displaced has settled all it holds. */
    @Nullable
    Subscriber singleActive() {
        Subscriber best = null;
        int holders = 0;
        for (Subscriber subscriber : all) {
            best = best == null || subscriber.priority() > best.priority() ? subscriber : best;
            holders += subscriber.holdsLeases() ? 1 : 0;
        }
        return best != null && best.hasRoom() && holders == (best.holdsLeases() ? 1 : 0) ? best : null;
    }

    void deliver(Subscriber subscriber, Taken message) {
        // Its turn changes, and with it its place in the set.
        boolean reorder = all.size() > 1 && candidates.remove(subscriber);
        subscriber.deliver(message);
        if (reorder) {
            candidates.add(subscriber);
        }
    }
}
