package io.millrace.node.browse;

import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.command.queue.Ref;
import io.millrace.node.Link;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads one queue or stream without touching its deliveries. Any thread may call. The futures complete on another, and fail with a
 * {@link RefusedException} if there is no such queue.
 */
public final class Browser {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(2);
    private static final Duration NO_TIME_LIMIT = Duration.ofDays(1);

    /**
     * Where to look.
     *
     * @param from null for the start
     * @param lane the only one, or {@link #ALL_LANES}
     * @param sinceMillis leaves out what is older
     */
    public record Scope(@Nullable Ref from, int lane, long sinceMillis) {
        public static final int ALL_LANES = -1;
        public static final Scope WHOLE = new Scope(null, ALL_LANES, 0);

        private List<Stretch> narrow(List<Stretch> stretches) {
            return stretches.stream()
                    .dropWhile(stretch -> from != null && stretch.lane() != from.lane())
                    .filter(stretch -> lane == ALL_LANES || stretch.lane() == lane)
                    .map(stretch ->
                            from != null && stretch.lane() == from.lane() ? stretch.startingAt(from.offset()) : stretch)
                    .toList();
        }
    }

    /**
     * How much to give.
     *
     * @param maxWeight no further message is added once they weigh this much
     */
    public record Size(int maxCount, long maxWeight, int maxBodyBytes) {}

    /**
     * What one look has found.
     *
     * @param next where to go on; null at the end
     */
    public record Page(
            List<Sighting> messages, @Nullable Ref next, boolean isOfStream, long examined, boolean timedOut) {}

    private final Link link;
    private final String name;

    public Browser(Link link, String name) {
        this.link = link;
        this.name = name;
    }

    /** Whole messages, the highest priority first, and then by offset. */
    public CompletableFuture<Page> peek(@Nullable Ref from, Set<MessageState> states, int maxCount, long maxBytes) {
        return page(
                Filter.of(states),
                new Scope(from, Scope.ALL_LANES, 0),
                new Size(maxCount, maxBytes, Integer.MAX_VALUE),
                NO_TIME_LIMIT);
    }

    /** In the same order. It gives what it has found when its time is up. */
    public CompletableFuture<Page> search(Filter filter, Scope scope, Size size) {
        return page(filter, scope, size, TIME_LIMIT);
    }

    public CompletableFuture<Optional<Sighting>> find(Ref ref, int maxBodyBytes) {
        Filter any = Filter.of(EnumSet.allOf(MessageState.class));
        return page(any, new Scope(ref, ref.lane(), 0), new Size(1, 1, maxBodyBytes), NO_TIME_LIMIT)
                .thenApply(page -> page.messages().stream()
                        .filter(found -> found.ref().equals(ref))
                        .findFirst());
    }

    CompletableFuture<Walk> walk(Set<MessageState> states, Scope scope) {
        return link.query(host -> {
            Shelf shelf = Shelf.of(host, name, states, scope.sinceMillis());
            return new Walk(link, host, shelf, scope.narrow(shelf.stretches(host)));
        });
    }

    private CompletableFuture<Page> page(Filter filter, Scope scope, Size size, Duration time) {
        Gathering gathering = new Gathering(filter, scope.sinceMillis(), size);
        return walk(filter.states(), scope)
                .thenCompose(walk -> walk.advance(time, gathering)
                        .thenApply(timedOut -> new Page(
                                gathering.found(),
                                walk.position(),
                                walk.shelf() instanceof StreamShelf,
                                walk.examined(),
                                timedOut)));
    }
}
