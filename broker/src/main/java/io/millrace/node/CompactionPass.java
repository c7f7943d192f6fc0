package io.millrace.node;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.stream.Compactable;
import io.millrace.engine.view.PartitionView;
import io.millrace.message.Body;
import io.millrace.message.Excerpt;
import io.millrace.message.Format;
import io.millrace.message.Marker;
import io.millrace.message.Message;
import io.millrace.message.Placed;
import io.millrace.message.kafka.KeyedRecords;
import io.millrace.store.Sieve;
import io.millrace.store.Sifting;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One pass over one partition. It first reads the dirty records into a map of keys, as far as that has room, and is then the
 * sieve for all records up to there.
 */
final class CompactionPass implements Sieve {
    private static final Logger LOG = LoggerFactory.getLogger(CompactionPass.class);

    private final Compactable partition;
    private final KeyMap keys;
    private final long logId;
    private final CleanPoint before;
    private final long expiredBelow;
    private final long dirtyFrom;
    private long next;
    private long end;
    private boolean foundTombstones;

    /** @param end no further than the horizon, nor than the log is saved */
    CompactionPass(Compactable partition, KeyMap keys, CleanPoint before, long end, long nowMillis) {
        this.partition = partition;
        this.keys = keys;
        this.logId = partition.log().id();
        this.before = before;
        this.expiredBelow = before.expiredBelow(partition.options().tombstoneMillis(), nowMillis);
        this.dirtyFrom = before.offset();
        this.next = dirtyFrom;
        this.end = Math.max(dirtyFrom, end);
    }

    Compactable partition() {
        return partition;
    }

    /** The next part of the reading, for another thread, or null once it is all done. */
    @Nullable
    Runnable nextReading(long maxBytes) {
        next = Math.max(next, partition.view().start());
        if (next >= end || !partition.isWanted()) {
            return null;
        }
        Excerpt excerpt = partition.view().excerpt(next, end, maxBytes);
        List<PartitionView.Aborted> aborted = partition.view().abortedIn(next, excerpt.end());
        return () -> read(excerpt, aborted);
    }

    /** Only once the reading is done. */
    Sifting startSifting() {
        return partition.log().sift(this, end);
    }

    /** Only once the sifting is over. */
    void finish(long nowMillis) {
        before.after(end, expiredBelow, foundTombstones, nowMillis).saveTo(partition.log());
    }

    /** A marker of abortion stays, since consumers are still told of its transaction, and wait for it. */
    @Override
    public Result sift(Placed placed, Supplier<byte[]> body) {
        Message message = placed.message();
        Format format = message.envelope().format();
        if (format != Format.KAFKA_BATCH) {
            return new Result(format == Format.MARKER && Marker.of(message).committed() ? null : message, 0);
        }
        byte[] batch = body.get();
        try {
            KeyedRecords records = new KeyedRecords(batch);
            byte[] rest = records.retain((delta, key, isTombstone) -> stays(placed.offset() + delta, key, isTombstone));
            return new Result(
                    rest == null ? null : new Message(message.envelope(), new Body.InMemory(rest)),
                    records.effortBytes());
        } catch (RuntimeException e) {
            warn(placed, e);
            return new Result(message, 0);
        }
    }

    /** An aborted record is never in the map, so it goes as one that was replaced does. */
    private boolean stays(long offset, ByteBuffer key, boolean isTombstone) {
        if (offset >= end) {
            return true;
        }
        long latest = keys.get(logId, key);
        return offset >= dirtyFrom
                ? latest == offset
                : latest == KeyMap.ABSENT && !(isTombstone && offset < expiredBelow);
    }

    private void read(Excerpt excerpt, List<PartitionView.Aborted> aborted) {
        Map<Long, NavigableMap<Long, Long>> markersByFirst = new HashMap<>();
        aborted.forEach(each -> markersByFirst
                .computeIfAbsent(each.producerId(), absent -> new TreeMap<>())
                .put(each.firstOffset(), each.markerOffset()));
        try (excerpt) {
            while (next < Math.min(end, excerpt.end())) {
                Placed placed = requireNonNull(excerpt.next());
                if (placed.message().envelope().format() == Format.KAFKA_BATCH) {
                    Body body = placed.message().body();
                    ByteBuffer bytes = ByteBuffer.allocate(body.size() + Excerpt.SLACK_BYTES);
                    excerpt.copy(body, bytes);
                    read(placed, Arrays.copyOf(bytes.array(), body.size()), markersByFirst);
                }
                next = placed.end();
            }
        }
    }

    private void read(Placed placed, byte[] batch, Map<Long, NavigableMap<Long, Long>> markersByFirst) {
        try {
            KeyedRecords records = new KeyedRecords(batch);
            Map.Entry<Long, Long> aborted = markersByFirst
                    .getOrDefault(records.transactionalProducer(), Collections.emptyNavigableMap())
                    .floorEntry(placed.offset());
            if (aborted == null || aborted.getValue() < placed.offset()) {
                int unread = records.firstFailing(
                        (delta, key, isTombstone) -> remember(placed.offset() + delta, key, isTombstone));
                end = unread < 0 ? end : placed.offset() + unread;
            }
        } catch (RuntimeException e) {
            warn(placed, e);
        }
    }

    private boolean remember(long offset, ByteBuffer key, boolean isTombstone) {
        if (offset < dirtyFrom) {
            return true;
        }
        boolean hasRoom = keys.put(logId, key, offset);
        foundTombstones |= hasRoom && isTombstone;
        return hasRoom;
    }

    /** To stop instead would stop every replica, and again at each start. */
    private void warn(Placed placed, RuntimeException cause) {
        LOG.warn(
                "The batch at offset {} of partition {} of stream '{}' cannot be read, and is not compacted: {}",
                placed.offset(),
                partition.view().index(),
                partition.view().stream().name(),
                cause.toString());
    }
}
