package io.millrace.node.browse;

import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.command.queue.Ref;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.QueueContents;
import io.millrace.node.Link;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Counts failed messages by their cause, in one queue after another, as far as it has time. One thread at a time uses it. */
public final class Census {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(2);
    private static final int MAX_GROUPS = 1_000;

    /**
     * The messages of one queue that share a cause.
     *
     * @param kind see {@link Cause#kind}
     * @param firstMillis when the earliest arrived in its queue
     */
    public record Group(
            String virtualHost,
            String queue,
            Cause kind,
            String exampleError,
            Ref example,
            long count,
            long firstMillis,
            long lastMillis) {
        private Group plus(Group other) {
            return new Group(
                    virtualHost,
                    queue,
                    kind,
                    exampleError,
                    example,
                    count + other.count,
                    Math.min(firstMillis, other.firstMillis),
                    Math.max(lastMillis, other.lastMillis));
        }
    }

    private record Key(String virtualHost, String queue, Cause kind) {}

    private final Map<Key, Group> groups = new LinkedHashMap<>();
    private final long endNanos = System.nanoTime() + TIME_LIMIT.toNanos();
    private long examined;
    private boolean isComplete = true;

    /** The most frequent first. */
    public List<Group> groups() {
        return groups.values().stream()
                .sorted(Comparator.comparingLong(Group::count).reversed())
                .toList();
    }

    public long examined() {
        return examined;
    }

    public boolean isComplete() {
        return isComplete;
    }

    /** Returns false, and counts as incomplete, once its time is up. */
    public boolean mayGoOn() {
        boolean hasTime = timeLeft().toNanos() > 0;
        isComplete &= hasTime;
        return hasTime;
    }

    /** Every message of a queue or stream that has died or has an error. */
    public CompletableFuture<Census> addQueue(Link link, String virtualHost, String queue) {
        return new Browser(link, queue)
                .walk(EnumSet.allOf(MessageState.class), Browser.Scope.WHOLE)
                .thenCompose(walk -> count(walk, virtualHost, queue, timeLeft()));
    }

    /** The queues that hold dead letters. They share the time, so that a large one hides no other. */
    public CompletableFuture<Census> addHost(Link link, String virtualHost) {
        return link.query(HostView::queuesWithDeadLetters).thenCompose(queues -> {
            CompletableFuture<Census> last = CompletableFuture.completedFuture(this);
            for (int i = 0; i < queues.size(); i++) {
                String queue = queues.get(i);
                int sharers = queues.size() - i;
                last = last.thenCompose(same -> addDeadLetters(link, virtualHost, queue, sharers));
            }
            return last;
        });
    }

    private CompletableFuture<Census> addDeadLetters(Link link, String virtualHost, String queue, int sharers) {
        if (!mayGoOn()) {
            return CompletableFuture.completedFuture(this);
        }
        return link.query(host -> {
                    QueueShelf shelf = new QueueShelf(queue, idOf(host, queue), EnumSet.allOf(MessageState.class));
                    return new Walk(
                            link,
                            host,
                            shelf,
                            shelf.stretches(host).stream()
                                    .map(stretch -> shelf.withDeadLetters(host, stretch))
                                    .toList());
                })
                .thenCompose(walk -> count(walk, virtualHost, queue, timeLeft().dividedBy(sharers)))
                // A queue that is deleted meanwhile has no dead letters.
                .exceptionallyCompose(failure -> failure.getCause() instanceof RefusedException
                        ? CompletableFuture.completedFuture(this)
                        : CompletableFuture.failedFuture(failure));
    }

    private static long idOf(HostView host, String queue) {
        QueueContents contents = host.contents(queue);
        return contents == null ? 0 : contents.id();
    }

    private CompletableFuture<Census> count(Walk walk, String virtualHost, String queue, Duration time) {
        return walk.advance(time, (sighting, source) -> {
                    count(virtualHost, queue, sighting);
                    return true;
                })
                .thenApply(timedOut -> {
                    isComplete &= !timedOut;
                    return this;
                });
    }

    private void count(String virtualHost, String queue, Sighting sighting) {
        examined++;
        Cause cause = Cause.of(sighting, sighting.message().envelope().headers());
        if (cause.isEmpty()) {
            return;
        }
        Key key = new Key(virtualHost, queue, cause.kind());
        if (groups.size() < MAX_GROUPS || groups.containsKey(key)) {
            groups.merge(
                    key,
                    new Group(
                            virtualHost,
                            queue,
                            key.kind(),
                            cause.error(),
                            sighting.ref(),
                            1,
                            sighting.timeMillis(),
                            sighting.timeMillis()),
                    Group::plus);
        } else {
            isComplete = false;
        }
    }

    private Duration timeLeft() {
        return Duration.ofNanos(endNanos - System.nanoTime());
    }
}
