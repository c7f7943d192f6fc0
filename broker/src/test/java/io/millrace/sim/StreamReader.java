package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.Watch;
import io.millrace.message.Excerpt;
import io.millrace.protocol.kafka.records.BatchWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;

/** Reads any node's replica as a Kafka consumer would, and holds what it sees against the {@link StreamModel}. */
final class StreamReader {
    /** What a consumer asks for. */
    private record Fetch(
            PartitionRef partition, long offset, boolean committedOnly, int maxBytes, long searchedMillis) {}

    /** @param part null if there was nothing to read */
    private record Sight(List<Bounds> all, Part part) {}

    private record Part(
            Bounds bounds,
            long from,
            long skippedTo,
            List<PartitionView.Aborted> aborted,
            Excerpt excerpt,
            ByteBuf bytes) {}

    private final Dice dice;
    private final History history;

    StreamReader(Dice dice, History history) {
        this.dice = dice;
        this.history = history;
    }

    /** From anywhere, and from a replica that may lag. */
    void browse(Line line, PartitionRef partition) {
        Fetch fetch = fetch(partition, dice.below((int) history.streams().end(partition) + 1));
        await(line, fetch, line.caller().query(host -> look(host, fetch)), () -> false, Map.of());
    }

    /** Behind a barrier, so no write that was confirmed on any node may be missing. */
    void catchUp(Line line, PartitionRef partition) {
        Fetch fetch = fetch(partition, 0);
        await(
                line,
                fetch,
                line.caller().queryCurrent(host -> look(host, fetch)),
                () -> false,
                history.streams().confirmedEnds());
    }

    /** Waits for the next record, and must be woken by it. */
    void follow(Line line, PartitionRef partition) {
        Fetch fetch = fetch(partition, history.streams().end(partition));
        await(
                line,
                fetch,
                line.caller().poll(1, (host, watch) -> lookOrWait(host, fetch, watch)),
                () -> history.streams().end(partition) <= fetch.offset(),
                Map.of());
    }

    private Fetch fetch(PartitionRef partition, long offset) {
        return new Fetch(
                partition,
                offset,
                !dice.oneIn(3),
                dice.pick(1, 500, 1 << 20, 1 << 20),
                history.timeMillis() - dice.below(3_000));
    }

    private void await(
            Line line,
            Fetch fetch,
            CompletableFuture<Sight> seen,
            BooleanSupplier mayWait,
            Map<ModelPartition, Long> confirmedEnds) {
        CompletableFuture<Sight> read = seen.thenCompose(sight -> line.caller().read(() -> fill(sight, fetch)));
        line.await(fetch, read, mayWait, sight -> {
            history.streams().judge(sight.all(), confirmedEnds);
            if (sight.part() != null) {
                judge(sight.part(), fetch);
            }
        });
    }

    private static Optional<Sight> lookOrWait(HostView host, Fetch fetch, Watch watch) {
        PartitionView partition = host.partition(fetch.partition());
        if (watch == null || partition == null || partition.end() != fetch.offset()) {
            return Optional.of(look(host, fetch));
        }
        watch.awaitBytes(1);
        partition.watch(watch);
        return Optional.empty();
    }

    private static Sight look(HostView host, Fetch fetch) {
        PartitionView partition = host.partition(fetch.partition());
        Part part = null;
        if (partition != null) {
            long from = Math.max(fetch.offset(), partition.start());
            long to = fetch.committedOnly() ? partition.stableEnd() : partition.end();
            if (from < to) {
                long skippedTo = partition.skipBefore(fetch.searchedMillis(), from);
                Excerpt excerpt = partition.excerpt(from, to, fetch.maxBytes());
                part = new Part(
                        Bounds.of(partition),
                        from,
                        skippedTo,
                        fetch.committedOnly() ? partition.abortedIn(from, excerpt.end()) : List.of(),
                        excerpt,
                        Unpooled.buffer());
            }
        }
        return new Sight(Bounds.ofAll(host), part);
    }

    private static Sight fill(Sight sight, Fetch fetch) {
        if (sight.part() != null) {
            try (Excerpt excerpt = sight.part().excerpt()) {
                new BatchWriter(sight.part().bytes(), excerpt).addUpTo(fetch.maxBytes(), true);
            }
        }
        return sight;
    }

    /** It drops aborted records by the rule that Kafka's consumers follow. */
    private void judge(Part part, Fetch fetch) {
        List<PartitionView.Aborted> ahead = new ArrayList<>(part.aborted());
        Set<Long> aborting = new HashSet<>();
        List<Seen> seen = new ArrayList<>();
        long next = part.from();
        for (RecordBatch batch :
                MemoryRecords.readableRecords(part.bytes().nioBuffer()).batches()) {
            batch.ensureValid();
            next = batch.nextOffset();
            for (var aborted : List.copyOf(ahead)) {
                if (aborted.firstOffset() < next && ahead.remove(aborted)) {
                    aborting.add(aborted.producerId());
                }
            }
            for (var record : batch) {
                if (batch.isControlBatch()) {
                    if (ControlRecordType.parse(record.key()) == ControlRecordType.ABORT) {
                        aborting.remove(batch.producerId());
                    }
                } else if (record.offset() >= part.from()
                        && !(batch.isTransactional() && aborting.contains(batch.producerId()))) {
                    seen.add(Seen.of(record.offset(), record.timestamp(), record));
                }
            }
        }
        check(next > part.from(), "a reader is stuck", fetch, part.bounds());
        check(
                next
                        <= (fetch.committedOnly()
                                ? part.bounds().stableEnd()
                                : part.bounds().end()),
                "a reader got past its end",
                fetch,
                part.bounds());
        ModelPartition model = history.streams().partition(part.bounds());
        model.judgeRead(part.from(), next, fetch.committedOnly(), seen);
        model.requireAllOlder(part.from(), part.skippedTo(), fetch.searchedMillis());
    }
}
