package io.millrace.engine.queue;

import io.millrace.engine.view.QueueContents;
import io.millrace.engine.view.Watch;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows one queue to those who browse or repair it. */
public final class Contents implements QueueContents {
    private final Queue queue;

    Contents(Queue queue) {
        this.queue = queue;
    }

    public static @Nullable Contents of(VirtualHost host, String name) {
        return host.findTarget(name) instanceof Queue queue ? new Contents(queue) : null;
    }

    /** The names of the queues that may hold a dead letter, in order. */
    public static List<String> withDeadLetters(VirtualHost host) {
        return host.shared().stream()
                .filter(queue -> new Contents(queue).ledgers().anyMatch(Ledger::mayHoldDeadLetters))
                .map(Queue::name)
                .sorted()
                .toList();
    }

    @Override
    public long id() {
        return queue.id();
    }

    @Override
    public List<? extends QueueContents.Lane> lanes() {
        return ledgers().map(Ledger::lane).toList();
    }

    @Override
    public Arrivals arrivals(String cursor, @Nullable Watch watch) {
        return queue.latestArrivals().since(cursor, watch);
    }

    @Nullable
    Ledger find(int lane) {
        return lane == DeadLetters.LEVEL ? queue.deadLetters().kept() : queue.level(lane);
    }

    private Stream<Ledger> ledgers() {
        return Stream.concat(
                Stream.of(queue.ledgers()),
                Stream.ofNullable(queue.deadLetters().kept()));
    }
}
