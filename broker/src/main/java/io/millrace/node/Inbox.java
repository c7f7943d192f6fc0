package io.millrace.node;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The posts that wait for a batch. They go in the order of their arrival, but no link's beyond its {@link Pace}. */
final class Inbox {
    private final ConcurrentLinkedQueue<Post> arrivals = new ConcurrentLinkedQueue<>();

    /** Older than all arrivals. It belongs to whichever thread takes the turn. */
    private final ArrayDeque<Post> putOff = new ArrayDeque<>();

    /** From any thread. */
    void add(Post post) {
        arrivals.add(post);
    }

    boolean isEmpty() {
        return putOff.isEmpty() && arrivals.isEmpty();
    }

    @Nullable
    Post poll() {
        return putOff.isEmpty() ? arrivals.poll() : putOff.poll();
    }

    /** Takes posts until they weigh this much. */
    List<Post> take(double maxBytes, boolean holdsBackFloods, long nowNanos) {
        List<Post> taken = new ArrayList<>();
        List<Post> left = new ArrayList<>();
        for (long bytes = 0; bytes < maxBytes && !isEmpty(); ) {
            Post post = requireNonNull(poll());
            if (holdsBackFloods && post.link().isFlooding()) {
                left.add(post);
                continue;
            }
            int size = post.size();
            int granted = post.link().pace().take(size, nowNanos);
            if (granted < size) {
                left.add(granted == 0 ? post : post.slice(granted, size));
            }
            if (granted > 0 || size == 0) {
                Post part = granted == size ? post : post.slice(0, granted);
                taken.add(part);
                bytes += part.bytes();
            }
        }
        for (int i = left.size() - 1; i >= 0; i--) {
            putOff.addFirst(left.get(i));
        }
        return taken;
    }
}
