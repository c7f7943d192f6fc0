package io.millrace.protocol.aws.kinesis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.message.Batches;
import io.millrace.message.ExpectedOffset;
import io.millrace.message.Labels;
import io.millrace.node.access.Passwords;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Output;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Appends records. Those of one request for one shard share a batch, such as Kafka's producers write. */
final class Putting {
    static final int MAX_RECORD_BYTES = 1 << 20;

    /** The largest record, with the batch around it. */
    static final int MAX_BATCH_BYTES = MAX_RECORD_BYTES + 2_048;

    private static final int MAX_REQUEST_BYTES = 10 << 20;
    private static final int MAX_RECORDS = 500;
    private static final int MAX_KEY_LENGTH = 256;
    private static final int FULL_BATCH_BYTES = 256 << 10;
    private static final Pattern HASH_KEY = Pattern.compile("0|[1-9][0-9]{0,38}");
    private static final Shape RECORDS = Listings.list("Records");

    private record Item(SimpleRecord record, byte[] key, BigInteger hashKey, int bytes) {}

    /** Where an item is in its batch. */
    private record Seat(Batch batch, int position) {
        void write(Shards shards, Output out) {
            AwsException error = batch.error;
            if (error == null) {
                out.text("ShardId", Shards.id(batch.shard))
                        .text("SequenceNumber", shards.sequenceNumber(batch.shard, batch.offset + position));
            } else {
                out.text("ErrorCode", error.code()).text("ErrorMessage", error.text());
            }
        }
    }

    private static final class Batch {
        final int shard;
        final List<SimpleRecord> records = new ArrayList<>();
        final Labels.Builder labels = new Labels.Builder();
        int bytes;
        long offset;

        @Nullable
        AwsException error;

        Batch(int shard) {
            this.shard = shard;
        }

        Seat add(Item item) {
            labels.add(records.size(), Labels.Kind.KEY, item.key(), 0, item.key().length);
            records.add(item.record());
            bytes += item.bytes();
            return new Seat(this, records.size() - 1);
        }

        CompletableFuture<@Nullable Void> append(AwsRequest request, Shards shards) {
            MemoryRecords encoded = MemoryRecords.withRecords(Compression.NONE, records.toArray(SimpleRecord[]::new));
            long millis = records.get(0).timestamp();
            Append append = new Append(
                    new PartitionRef(StreamRef.withId(shards.streamId()), shard),
                    Batches.of(Utils.toArray(encoded.buffer())),
                    records.size(),
                    millis,
                    millis,
                    true,
                    null,
                    ExpectedOffset.ANY,
                    labels.build());
            return request.caller().call(append).handle((result, failure) -> {
                if (failure instanceof RefusedException refused) {
                    error = KinesisErrors.of(refused.refusal());
                } else if (failure != null) {
                    throw new CompletionException(failure);
                } else {
                    offset = result.offset();
                }
                return null;
            });
        }
    }

    private record Outcome(Shards shards, List<Seat> seats) {}

    private Putting() {}

    static CompletableFuture<Result> one(AwsRequest request) {
        return put(request, List.of(request.input()))
                .thenApply(outcome ->
                        out -> outcome.seats().get(0).write(outcome.shards(), out.text("EncryptionType", "NONE")));
    }

    static CompletableFuture<Result> many(AwsRequest request) {
        List<Input> entries = request.input().structures(RECORDS);
        if (entries.isEmpty() || entries.size() > MAX_RECORDS) {
            throw KinesisErrors.violation("Records", "have 1 to " + MAX_RECORDS + " members");
        }
        return put(request, entries)
                .thenApply(outcome -> out -> out.number(
                                "FailedRecordCount",
                                outcome.seats().stream()
                                        .filter(seat -> seat.batch().error != null)
                                        .count())
                        .structures(RECORDS, outcome.seats(), (seat, item) -> seat.write(outcome.shards(), item))
                        .text("EncryptionType", "NONE"));
    }

    private static CompletableFuture<Outcome> put(AwsRequest request, List<Input> entries) {
        Parameters.refuseDryRun(request.input());
        long nowMillis = request.nowMillis();
        List<Item> items = new ArrayList<>();
        int bytes = 0;
        for (Input entry : entries) {
            Item item = read(entry, nowMillis);
            items.add(item);
            bytes += item.bytes();
            if (bytes > MAX_REQUEST_BYTES) {
                throw KinesisErrors.invalid(
                        "The records of a request may have " + MAX_REQUEST_BYTES + " bytes with their keys.");
            }
        }
        return findShards(request).thenCompose(shards -> request.whenAdmitted(() -> append(request, shards, items)));
    }

    /** Only for a stream that this replica lacks does it wait to catch up. */
    private static CompletableFuture<Shards> findShards(AwsRequest request) {
        StreamRef stream = StreamRef.named(Parameters.streamName(request));
        return request.caller()
                .query(host -> Optional.ofNullable(host.stream(stream)).map(Shards::of))
                .thenCompose(known -> known.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> Parameters.askStream(request, Shards::of)));
    }

    /** The request as a whole fails only if all its records do. */
    private static CompletableFuture<Outcome> append(AwsRequest request, Shards shards, List<Item> items) {
        Map<Integer, Batch> open = new HashMap<>();
        List<Batch> batches = new ArrayList<>();
        List<Seat> seats = new ArrayList<>();
        for (Item item : items) {
            int shard = shards.shardOf(item.hashKey());
            Batch batch = open.get(shard);
            if (batch == null || batch.bytes + item.bytes() > FULL_BATCH_BYTES) {
                batch = new Batch(shard);
                open.put(shard, batch);
                batches.add(batch);
            }
            seats.add(batch.add(item));
        }
        return CompletableFuture.allOf(batches.stream()
                        .map(batch -> batch.append(request, shards))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> {
                    AwsException first = batches.get(0).error;
                    if (first != null && batches.stream().allMatch(batch -> batch.error != null)) {
                        throw first;
                    }
                    return new Outcome(shards, seats);
                });
    }

    private static Item read(Input entry, long nowMillis) {
        byte[] data = Parameters.required("Data", entry.binary("Data"));
        String partitionKey = Parameters.required("PartitionKey", entry.text("PartitionKey"));
        if (partitionKey.isEmpty() || partitionKey.codePointCount(0, partitionKey.length()) > MAX_KEY_LENGTH) {
            throw KinesisErrors.violation("PartitionKey", "have 1 to " + MAX_KEY_LENGTH + " characters");
        }
        if (data.length > MAX_RECORD_BYTES) {
            throw KinesisErrors.violation("Data", "have at most " + MAX_RECORD_BYTES + " bytes");
        }
        byte[] key = partitionKey.getBytes(UTF_8);
        return new Item(
                new SimpleRecord(nowMillis, key, data),
                key,
                hashKey(entry.text("ExplicitHashKey"), key),
                key.length + data.length);
    }

    private static BigInteger hashKey(@Nullable String explicit, byte[] key) {
        if (explicit == null) {
            return new BigInteger(1, Passwords.digest("MD5").digest(key));
        }
        if (!HASH_KEY.matcher(explicit).matches() || new BigInteger(explicit).compareTo(Shards.HASH_KEYS) >= 0) {
            throw KinesisErrors.invalid("ExplicitHashKey must be a whole number from 0 to 2^128 - 1.");
        }
        return new BigInteger(explicit);
    }
}
