package io.millrace.protocol.aws.kinesis;

import io.millrace.engine.command.access.Right;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.node.Caller;
import io.millrace.node.Link;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Result;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;

/** Gives out iterators, and the records at them. */
final class Getting {
    private static final int MAX_RECORDS = 10_000;
    private static final long MAX_BYTES = 4 << 20;

    private Getting() {}

    static CompletableFuture<Result> iterator(AwsRequest request) {
        Input input = request.input();
        Parameters.refuseDryRun(input);
        String shardId = Parameters.required("ShardId", input.text("ShardId"));
        String type = Parameters.required("ShardIteratorType", input.text("ShardIteratorType"));
        long notBefore = type.equals("AT_TIMESTAMP")
                ? Parameters.required("Timestamp", input.time("Timestamp"))
                : ShardIterator.ANY_TIME;
        ToLongFunction<PartitionView> start = switch (type) {
            case "TRIM_HORIZON" -> PartitionView::start;
            case "LATEST" -> PartitionView::stableEnd;
            case "AT_TIMESTAMP" -> partition -> partition.skipBefore(notBefore, 0);
            case "AT_SEQUENCE_NUMBER" -> beyondNumber(input, 0);
            case "AFTER_SEQUENCE_NUMBER" -> beyondNumber(input, 1);
            default -> throw KinesisErrors.violation("ShardIteratorType", "be one of the API's, not " + type);
        };
        Link link = request.caller().link();
        return Parameters.askStream(request, stream -> {
                    link.rights().require(Right.READ, "stream", stream.name());
                    PartitionView partition = stream.partition(Shards.index(shardId));
                    if (partition == null) {
                        throw KinesisErrors.notFound(
                                "Shard " + shardId + " in stream " + stream.name() + " does not exist.");
                    }
                    return new ShardIterator(stream.id(), partition.index(), start.applyAsLong(partition), notBefore);
                })
                .thenApply(iterator -> out -> out.text("ShardIterator", iterator.issue(request.nowMillis())));
    }

    static CompletableFuture<Result> records(AwsRequest request) {
        Input input = request.input();
        Parameters.refuseDryRun(input);
        ShardIterator from = ShardIterator.parse(
                Parameters.required("ShardIterator", input.text("ShardIterator")), request.nowMillis());
        Integer asked = input.integer("Limit");
        if (asked != null && asked > MAX_RECORDS) {
            throw KinesisErrors.invalid("Limit may be " + MAX_RECORDS + " at most.");
        }
        int limit = Parameters.limit(input, "Limit", MAX_RECORDS);
        Caller caller = request.caller();
        long maxBytes = Math.min(MAX_BYTES, caller.link().readBudget());
        return caller.queryCurrent(host -> new ShardReader(require(host, from), from, limit, maxBytes))
                .thenCompose(reader -> {
                    Runnable release = caller.link().holdForSending(reader.bytes());
                    return caller.read(reader.isOld(), reader::read).whenComplete((read, failure) -> release.run());
                })
                .thenApply(reader -> {
                    reader.report(request);
                    return out -> reader.write(request.nowMillis(), out);
                });
    }

    private static PartitionView require(HostView host, ShardIterator iterator) {
        PartitionView partition = host.partition(iterator.partition());
        if (partition == null) {
            throw KinesisErrors.notFound("The stream of this iterator no longer exists.");
        }
        return partition;
    }

    private static ToLongFunction<PartitionView> beyondNumber(Input input, int beyond) {
        String number = Parameters.required("StartingSequenceNumber", input.text("StartingSequenceNumber"));
        return partition -> {
            long offset = Shards.of(partition.stream()).offsetOf(partition.index(), number);
            return Math.max(0, Math.min(partition.end(), offset + beyond));
        };
    }
}
