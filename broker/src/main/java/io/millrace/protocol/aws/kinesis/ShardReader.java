package io.millrace.protocol.aws.kinesis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.view.PartitionView;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Envelope;
import io.millrace.message.Excerpt;
import io.millrace.message.Message;
import io.millrace.message.Placed;
import io.millrace.message.kafka.Unpacker;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Output;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One GetRecords. It is made within a query, reads on another thread, and gives only committed records, whoever wrote them. */
final class ShardReader {
    private static final Address NOWHERE = new Address("", "");

    /** Every record of Kinesis has a key, and clients rely on that. */
    private static final String NO_KEY = "-";

    private record Found(long offset, long timeMillis, String key, Body.InMemory data) {}

    private final PartitionView partition;
    private final Shards shards;
    private final int shard;
    private final long first;
    private final long end;
    private final int limit;
    private final @Nullable Excerpt excerpt;
    private final List<PartitionView.Aborted> aborted;
    private final List<Found> found = new ArrayList<>();
    private long next;
    private long notBeforeMillis;
    private long bytesLeft;
    private long lastSeenMillis = Long.MAX_VALUE;

    ShardReader(PartitionView partition, ShardIterator from, int limit, long maxBytes) {
        this.partition = partition;
        this.shards = Shards.of(partition.stream());
        this.shard = from.shard();
        this.first = Math.max(from.offset(), partition.start());
        this.end = partition.stableEnd();
        this.limit = limit;
        this.next = first;
        this.notBeforeMillis = from.notBeforeMillis();
        this.bytesLeft = maxBytes;
        this.excerpt = first < end && maxBytes > 0 ? partition.excerpt(first, end, maxBytes) : null;
        this.aborted = excerpt == null ? List.of() : partition.abortedIn(first, excerpt.end());
    }

    long bytes() {
        return excerpt == null ? 0 : excerpt.bytes();
    }

    boolean isOld() {
        return excerpt != null && excerpt.isOld();
    }

    ShardReader read() {
        try (Excerpt source = excerpt) {
            for (Placed placed = source == null ? null : source.next();
                    source != null && placed != null && hasRoom();
                    placed = source.next()) {
                lastSeenMillis = placed.timeMillis();
                switch (placed.message().envelope().format()) {
                    case GAP, MARKER -> next = placed.end();
                    case KAFKA_BATCH -> readBatch(new Unpacker(placed, ByteBuffer.wrap(bodyOf(source, placed))));
                    default ->
                        add(
                                placed.offset(),
                                placed.timeMillis(),
                                placed.message().envelope(),
                                new Body.InMemory(bodyOf(source, placed)));
                }
            }
        }
        return this;
    }

    /** Tells the trace who got them. */
    void report(AwsRequest request) {
        if (!found.isEmpty()) {
            request.noteFetched(partition, found.get(0).offset(), next, "Kinesis");
        }
    }

    void write(long nowMillis, Output out) {
        out.structures(
                        Listings.list("Records"),
                        found,
                        (record, item) -> item.text("SequenceNumber", shards.sequenceNumber(shard, record.offset()))
                                .time("ApproximateArrivalTimestamp", record.timeMillis())
                                .binary("Data", record.data().bytes())
                                .text("PartitionKey", record.key()))
                .text(
                        "NextShardIterator",
                        new ShardIterator(shards.streamId(), shard, next, notBeforeMillis).issue(nowMillis))
                .number("MillisBehindLatest", next >= end ? 0 : Math.max(1, nowMillis - lastSeenMillis));
    }

    private void readBatch(Unpacker records) {
        Placed batch = records.batch();
        boolean isAborted = aborted.stream()
                .anyMatch(range -> range.producerId() == records.transactionalProducer()
                        && range.firstOffset() <= batch.offset()
                        && batch.offset() < range.markerOffset());
        for (long offset = isAborted ? -1 : records.advance(); offset >= 0; offset = records.advance()) {
            if (!hasRoom()) {
                return;
            }
            if (offset >= next) {
                Message record = records.current(NOWHERE);
                long millis = record.envelope().neutral().timestampMillis();
                add(offset, millis < 0 ? batch.timeMillis() : millis, record.envelope(), (Body.InMemory) record.body());
            }
        }
        next = batch.end();
    }

    private void add(long offset, long timeMillis, Envelope envelope, Body.InMemory data) {
        next = offset + 1;
        if (timeMillis >= notBeforeMillis) {
            byte[] given = envelope.neutral().key();
            String key = given != null
                    ? new String(given, UTF_8)
                    : envelope.address().key();
            notBeforeMillis = ShardIterator.ANY_TIME;
            bytesLeft -= data.size() + (long) key.length();
            found.add(new Found(offset, timeMillis, key.isEmpty() ? NO_KEY : key, data));
        }
    }

    private boolean hasRoom() {
        return found.size() < limit && bytesLeft > 0;
    }

    private static byte[] bodyOf(Excerpt source, Placed placed) {
        Body body = placed.message().body();
        ByteBuffer bytes = ByteBuffer.allocate(body.size() + Excerpt.SLACK_BYTES);
        source.copy(body, bytes);
        return Arrays.copyOf(bytes.array(), body.size());
    }
}
