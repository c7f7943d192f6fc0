package io.millrace.node.browse;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.queue.Ref;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.StreamView;
import io.millrace.message.Address;
import io.millrace.message.Excerpt;
import io.millrace.message.Message;
import io.millrace.message.Placed;
import io.millrace.message.kafka.Unpacker;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shows a stream's records as a consumer of committed records would get them.
 *
 * @param isWanted false for a walk through states that no record has
 */
record StreamShelf(String name, long id, boolean isWanted, long sinceMillis) implements Shelf {
    private static final long BYTES_PER_ARMFUL = 256 << 10;

    @Override
    public List<Stretch> stretches(HostView host) {
        return stream(host).partitions().stream()
                .map(partition -> new Stretch(
                        partition.index(),
                        sinceMillis == 0 ? partition.start() : partition.skipBefore(sinceMillis, 0),
                        isWanted ? partition.stableEnd() : 0))
                .toList();
    }

    @Override
    public long count(HostView host, Stretch stretch) {
        return stretch.to() - stretch.from();
    }

    @Override
    public Armful take(HostView host, Stretch stretch) {
        PartitionView partition = requireNonNull(stream(host).partition(stretch.lane()));
        Stretch kept = stretch.startingAt(partition.start());
        Excerpt excerpt = partition.excerpt(kept.from(), kept.to(), BYTES_PER_ARMFUL);
        return new Records(new Address("", name), kept, excerpt, partition.abortedIn(kept.from(), excerpt.end()));
    }

    StreamView stream(HostView host) {
        StreamView stream = host.stream(StreamRef.withId(id));
        if (stream == null) {
            throw Refusal.Reason.NOT_FOUND.because("stream '" + name + "' was deleted meanwhile");
        }
        return stream;
    }

    private static final class Records implements Armful {
        private final Address address;
        private final Stretch stretch;
        private final Excerpt excerpt;
        private final List<PartitionView.Aborted> aborted;
        private @Nullable Unpacker batch;
        private long reached;

        Records(Address address, Stretch stretch, Excerpt excerpt, List<PartitionView.Aborted> aborted) {
            this.address = address;
            this.stretch = stretch;
            this.excerpt = excerpt;
            this.aborted = aborted;
            this.reached = stretch.from();
        }

        @Override
        public Excerpt excerpt() {
            return excerpt;
        }

        @Override
        public @Nullable Sighting next() {
            Sighting found = nextOfBatch();
            while (found == null) {
                Placed placed = excerpt.next();
                if (placed == null) {
                    reached = excerpt.end();
                    return null;
                }
                found = open(placed);
            }
            reached = found.ref().offset() + 1;
            return found;
        }

        @Override
        public long reached() {
            return reached;
        }

        private @Nullable Sighting open(Placed placed) {
            Message message = placed.message();
            return switch (message.envelope().format()) {
                case GAP, MARKER -> null;
                case KAFKA_BATCH -> {
                    Unpacker opened =
                            new Unpacker(placed, ByteBuffer.wrap(excerpt.start(message.body(), Integer.MAX_VALUE)));
                    batch = isAborted(opened.transactionalProducer(), placed.offset()) ? null : opened;
                    yield nextOfBatch();
                }
                default -> sighting(placed.offset(), placed.timeMillis(), message);
            };
        }

        private @Nullable Sighting nextOfBatch() {
            while (batch != null) {
                long offset = batch.advance();
                if (offset < 0 || offset >= stretch.to()) {
                    batch = null;
                } else if (offset >= stretch.from()) {
                    Message record = batch.current(address);
                    return sighting(offset, Math.max(0, record.envelope().sent().timestampMillis()), record);
                }
            }
            return null;
        }

        private boolean isAborted(long producer, long offset) {
            return aborted.stream()
                    .anyMatch(each -> each.producerId() == producer
                            && each.firstOffset() <= offset
                            && offset < each.markerOffset());
        }

        private Sighting sighting(long offset, long timeMillis, Message message) {
            return Sighting.ready(
                    new Ref(stretch.lane(), offset),
                    timeMillis,
                    message,
                    message.body().size());
        }
    }
}
