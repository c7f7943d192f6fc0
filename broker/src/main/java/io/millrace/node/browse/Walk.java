package io.millrace.node.browse;

import io.millrace.engine.command.queue.Ref;
import io.millrace.engine.view.HostView;
import io.millrace.message.Excerpt;
import io.millrace.node.Link;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Goes once through the messages that a queue or stream had when it began. The engine's thread only names them, an armful at a
 * time; they are read and looked at on the thread of old reads.
 */
final class Walk {
    /** Consumers that are far behind read on the same thread. */
    private static final long TURN_NANOS = 20_000_000;

    interface Visitor {
        /** Returns whether it wants more. The excerpt has the body, until then. */
        boolean visit(Sighting sighting, Excerpt source);
    }

    private final Link link;
    private final Shelf shelf;
    private final ArrayDeque<Stretch> ahead = new ArrayDeque<>();
    private final long total;
    private long examined;

    /** On the engine's thread. */
    Walk(Link link, HostView host, Shelf shelf, List<Stretch> stretches) {
        this.link = link;
        this.shelf = shelf;
        stretches.stream()
                .filter(stretch -> !stretch.isEmpty() && shelf.count(host, stretch) > 0)
                .forEach(ahead::add);
        this.total =
                ahead.stream().mapToLong(stretch -> shelf.count(host, stretch)).sum();
    }

    Shelf shelf() {
        return shelf;
    }

    long total() {
        return total;
    }

    long examined() {
        return examined;
    }

    /** Where it would go on; null at its end. */
    @Nullable
    Ref position() {
        Stretch next = ahead.peek();
        return next == null ? null : new Ref(next.lane(), next.from());
    }

    /** Goes on until the end, the visitor or the time stops it, and returns whether it was the time. It always gets further. */
    CompletableFuture<Boolean> advance(Duration time, Visitor visitor) {
        Leg leg = new Leg(visitor, System.nanoTime() + time.toNanos());
        leg.goOn();
        return leg.timedOut;
    }

    /** Each step starts the next from its own thread, so that no stack grows with the queue. */
    private final class Leg {
        private final CompletableFuture<Boolean> timedOut = new CompletableFuture<>();
        private final Visitor visitor;
        private final long endNanos;

        Leg(Visitor visitor, long endNanos) {
            this.visitor = visitor;
            this.endNanos = endNanos;
        }

        void goOn() {
            if (ahead.isEmpty()) {
                timedOut.complete(false);
            } else {
                var unused = link.query(this::take).exceptionally(timedOut::completeExceptionally);
            }
        }

        private boolean take(HostView host) {
            Shelf.Armful armful = shelf.take(host, ahead.getFirst());
            var unused = link.read(true, () -> look(armful)).exceptionally(timedOut::completeExceptionally);
            return true;
        }

        private boolean look(Shelf.Armful armful) {
            boolean wantsMore = true;
            try (Excerpt source = armful.excerpt()) {
                long turnEndNanos = System.nanoTime() + TURN_NANOS;
                for (Sighting next = armful.next(); next != null; next = armful.next()) {
                    examined++;
                    wantsMore = visitor.visit(next, source);
                    if (!wantsMore || System.nanoTime() - turnEndNanos > 0) {
                        break;
                    }
                }
            }
            Stretch rest = ahead.removeFirst().startingAt(armful.reached());
            if (!rest.isEmpty()) {
                ahead.addFirst(rest);
            }
            if (wantsMore && System.nanoTime() - endNanos < 0) {
                goOn();
            } else {
                timedOut.complete(wantsMore && !ahead.isEmpty());
            }
            return true;
        }
    }
}
