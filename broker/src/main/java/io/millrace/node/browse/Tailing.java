package io.millrace.node.browse;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.QueueContents;
import io.millrace.engine.view.QueueContents.Arrival;
import io.millrace.engine.view.Watch;
import io.millrace.message.Body;
import io.millrace.message.Message;
import io.millrace.node.Caller;
import io.millrace.store.SegmentReader;
import io.millrace.store.StoredBody;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Waits for what arrives in a queue or stream, and takes nothing. It keeps up by leaving messages out. */
public final class Tailing {
    private static final int MAX_RECORDS = 1_000;
    private static final Browser.Size SIZE = new Browser.Size(Integer.MAX_VALUE, 8 << 20, Arrival.MAX_BODY_BYTES);
    private static final int RADIX = Character.MAX_RADIX;
    private static final Pattern OFFSET = Pattern.compile("[0-9a-z]{1,12}");

    /**
     * What has arrived since a cursor.
     *
     * @param missed about how many came too fast to be shown
     */
    public record News(List<Sighting> messages, String cursor, long missed) {}

    /** It has begun on the engine's thread, and may end on another. */
    private record Reading(CompletableFuture<News> news) {}

    private final Caller caller;
    private final String name;
    private final String cursor;

    /** @param cursor that of the last news, or empty to start from now */
    public Tailing(Caller caller, String name, String cursor) {
        this.caller = caller;
        this.name = name;
        this.cursor = cursor;
    }

    /** On the caller's thread. The future completes on any. */
    public CompletableFuture<News> await(Duration time) {
        return caller.poll(cursor.isEmpty() ? 0 : time.toMillis(), this::look).thenCompose(Reading::news);
    }

    private Optional<Reading> look(HostView host, @Nullable Watch watch) {
        return Shelf.of(host, name, EnumSet.of(MessageState.READY), 0) instanceof StreamShelf stream
                ? lookAtStream(host, stream, watch)
                : lookAtQueue(requireNonNull(host.contents(name)), watch);
    }

    private Optional<Reading> lookAtQueue(QueueContents queue, @Nullable Watch watch) {
        QueueContents.Arrivals arrivals = queue.arrivals(cursor, watch);
        if (watch != null && arrivals.latest().isEmpty() && arrivals.missed() == 0) {
            return Optional.empty();
        }
        List<Arrival> pinned = new ArrayList<>();
        for (Arrival each : arrivals.latest()) {
            if (!(each.message().body() instanceof StoredBody body) || body.tryPin()) {
                pinned.add(each);
            }
        }
        long missed = arrivals.missed() + arrivals.latest().size() - pinned.size();
        return Optional.of(new Reading(
                caller.link().read(true, () -> new News(load(pinned), arrivals.cursor(), missed))));
    }

    /** A saved body stays in its file when its message is moved or dead-lettered. */
    private static List<Sighting> load(List<Arrival> pinned) {
        try (SegmentReader reader = new SegmentReader()) {
            return pinned.stream()
                    .map(each -> {
                        Body start =
                                new Body.InMemory(reader.start(each.message().body(), Arrival.MAX_BODY_BYTES));
                        return Sighting.ready(
                                each.ref(),
                                each.timeMillis(),
                                new Message(each.message().envelope(), start),
                                each.bodySize());
                    })
                    .toList();
        } finally {
            for (Arrival each : pinned) {
                if (each.message().body() instanceof StoredBody body) {
                    body.unpin();
                }
            }
        }
    }

    private Optional<Reading> lookAtStream(HostView host, StreamShelf stream, @Nullable Watch watch) {
        List<Stretch> all = stream.stretches(host);
        String[] seen = cursor.split("\\.", -1);
        List<Stretch> fresh = all.stream()
                .map(stretch -> stretch.startingAt(seenOf(stretch, seen)))
                .filter(stretch -> !stretch.isEmpty())
                .toList();
        if (fresh.isEmpty() && watch != null) {
            stream.stream(host).partitions().forEach(partition -> partition.watch(watch));
            return Optional.empty();
        }
        long share = Math.max(1, MAX_RECORDS / Math.max(1, fresh.size()));
        long skipped = fresh.stream()
                .mapToLong(stretch -> Math.max(0, stretch.to() - stretch.from() - share))
                .sum();
        String next =
                all.stream().map(stretch -> Long.toString(stretch.to(), RADIX)).collect(Collectors.joining("."));
        Walk walk = new Walk(
                caller.link(),
                host,
                stream,
                fresh.stream()
                        .map(stretch -> stretch.startingAt(stretch.to() - share))
                        .toList());
        Gathering gathering = new Gathering(Filter.of(EnumSet.of(MessageState.READY)), 0, SIZE);
        return Optional.of(new Reading(walk.advance(Duration.ofSeconds(2), gathering)
                .thenApply(timedOut -> new News(
                        gathering.found(),
                        next,
                        skipped + (walk.position() == null ? 0 : walk.total() - walk.examined())))));
    }

    /** A partition that the cursor does not know is new. */
    private long seenOf(Stretch stretch, String[] seen) {
        if (stretch.lane() >= seen.length && !cursor.isEmpty()) {
            return 0;
        }
        return !cursor.isEmpty() && OFFSET.matcher(seen[stretch.lane()]).matches()
                ? Long.parseLong(seen[stretch.lane()], RADIX)
                : stretch.to();
    }
}
