package io.millrace.protocol.aws.kinesis;

import io.millrace.engine.view.StreamView;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Output;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Describes streams and their shards. */
final class Listings {
    private static final Shape SHARDS = list("Shards");

    /** No shard ever closes, so each of these lets all of them through. */
    private static final Set<String> TIME_FILTERS =
            Set.of("AT_TRIM_HORIZON", "FROM_TRIM_HORIZON", "AT_LATEST", "AT_TIMESTAMP", "FROM_TIMESTAMP");

    /** What a query copies of a stream. */
    private record Summary(String name, Shards shards, long createdMillis, long retentionHours) {
        static Summary of(StreamView stream) {
            return new Summary(
                    stream.name(), Shards.of(stream), stream.createdMillis(), StreamActions.retentionHours(stream));
        }
    }

    private Listings() {}

    static Shape list(String name) {
        return Shape.list(name, name + ".member");
    }

    static CompletableFuture<Result> describe(AwsRequest request) {
        int from = after(request.input().text("ExclusiveStartShardId"));
        int to = from + Parameters.limit(request.input(), "Limit", 100);
        return Parameters.askStream(request, Summary::of)
                .thenApply(stream -> out -> out.structure("StreamDescription", description -> {
                    writeDetails(request, stream, description);
                    writeShards(stream.shards(), from, to, description);
                    description.flag("HasMoreShards", to < stream.shards().count());
                }));
    }

    static CompletableFuture<Result> summarize(AwsRequest request) {
        return Parameters.askStream(request, Summary::of)
                .thenApply(stream -> out -> out.structure(
                        "StreamDescriptionSummary",
                        summary -> writeDetails(request, stream, summary)
                                .number("OpenShardCount", stream.shards().count())
                                .number("ConsumerCount", 0)));
    }

    /** A token is the last shard's id, and then the stream's name. */
    static CompletableFuture<Result> shards(AwsRequest request) {
        Input input = request.input();
        String token = input.text("NextToken");
        int slash = token == null ? 0 : token.indexOf('/');
        if (slash < 0) {
            throw KinesisErrors.invalid("NextToken is not one that ListShards gave.");
        }
        String name = token == null ? Parameters.streamName(request) : token.substring(slash + 1);
        int from = token == null
                ? Math.max(after(input.text("ExclusiveStartShardId")), firstPassing(input.structure("ShardFilter")))
                : after(token.substring(0, slash));
        int to = from + Parameters.limit(input, "MaxResults", 1_000);
        return Parameters.askStream(request, name, Summary::of)
                .thenApply(stream -> out -> writeShards(stream.shards(), from, to, out)
                        .text("NextToken", to < stream.shards().count() ? Shards.id(to - 1) + "/" + name : null));
    }

    /** A token is the last stream's name. */
    static CompletableFuture<Result> streams(AwsRequest request) {
        Input input = request.input();
        String after = Objects.requireNonNullElse(
                input.text(input.text("NextToken") != null ? "NextToken" : "ExclusiveStartStreamName"), "");
        int limit = Parameters.limit(input, "Limit", 100);
        return request.caller()
                .queryCurrent(host -> host.streams().stream()
                        .filter(stream -> stream.name().compareTo(after) > 0)
                        .limit(limit + 1L)
                        .map(Summary::of)
                        .toList())
                .thenApply(found -> out -> {
                    List<Summary> page = found.subList(0, Math.min(limit, found.size()));
                    out.texts(
                                    list("StreamNames"),
                                    page.stream().map(Summary::name).toList())
                            .structures(
                                    list("StreamSummaries"), page, (stream, item) -> writeBasics(request, stream, item))
                            .flag("HasMoreStreams", found.size() > limit)
                            .text(
                                    "NextToken",
                                    found.size() > limit ? page.get(limit - 1).name() : null);
                });
    }

    private static int firstPassing(Input filter) {
        String type = filter.text("Type");
        if (type == null || TIME_FILTERS.contains(type)) {
            return 0;
        }
        if (!type.equals("AFTER_SHARD_ID")) {
            throw KinesisErrors.violation("ShardFilter.Type", "be one of the API's, not " + type);
        }
        return after(Parameters.required("ShardFilter.ShardId", filter.text("ShardId")));
    }

    private static int after(@Nullable String shardId) {
        if (shardId != null && Shards.index(shardId) < 0) {
            throw KinesisErrors.invalid(shardId + " is not the id of a shard.");
        }
        return shardId == null ? 0 : Shards.index(shardId) + 1;
    }

    private static Output writeBasics(AwsRequest request, Summary stream, Output out) {
        return out.text("StreamName", stream.name())
                .text("StreamARN", Parameters.arn(request, stream.name()))
                .text("StreamStatus", "ACTIVE")
                .structure("StreamModeDetails", mode -> mode.text("StreamMode", "PROVISIONED"))
                .time("StreamCreationTimestamp", stream.createdMillis());
    }

    private static Output writeDetails(AwsRequest request, Summary stream, Output out) {
        return writeBasics(request, stream, out)
                .number("RetentionPeriodHours", stream.retentionHours())
                .structures(
                        list("EnhancedMonitoring"),
                        List.of(List.<String>of()),
                        (metrics, item) -> item.texts(list("ShardLevelMetrics"), metrics))
                .text("EncryptionType", "NONE");
    }

    private static Output writeShards(Shards shards, int from, int to, Output out) {
        List<Integer> page =
                IntStream.range(from, Math.min(to, shards.count())).boxed().toList();
        return out.structures(
                SHARDS,
                page,
                (shard, item) -> item.text("ShardId", Shards.id(shard))
                        .structure(
                                "HashKeyRange",
                                range -> range.text(
                                                "StartingHashKey",
                                                shards.firstHashKey(shard).toString())
                                        .text(
                                                "EndingHashKey",
                                                shards.lastHashKey(shard).toString()))
                        .structure(
                                "SequenceNumberRange",
                                range -> range.text("StartingSequenceNumber", shards.startingNumber(shard))));
    }
}
