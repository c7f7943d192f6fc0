package io.millrace.protocol.aws.kinesis;

import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.DeleteStream;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.StreamView;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Result;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Creates, changes and deletes streams. Each takes effect before its answer, so a stream is always active. */
final class StreamActions {
    private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9_.-]{1,128}");

    private static final int ON_DEMAND_SHARDS = 4;
    private static final int MIN_HOURS = 24;
    private static final int MAX_HOURS = 8_760;
    private static final long HOUR_MILLIS = 3_600_000;

    private StreamActions() {}

    static CompletableFuture<Result> create(AwsRequest request) {
        Input input = request.input();
        String name = Parameters.required("StreamName", input.text("StreamName"));
        if (!NAME.matcher(name).matches()) {
            throw KinesisErrors.violation("StreamName", "be 1 to 128 letters, digits, dots, hyphens or underscores");
        }
        refuseOptions(input);
        SortedMap<String, String> settings = retention(MIN_HOURS);
        settings.putAll(Tags.asSettings(input));
        settings.put("cleanup.policy", "delete");
        settings.put("max.message.bytes", Integer.toString(Putting.MAX_BATCH_BYTES));
        return request.caller()
                .call(new CreateStream(name, shardCount(input), settings, false))
                .thenApply(created -> Result.NONE);
    }

    static CompletableFuture<Result> delete(AwsRequest request) {
        return request.caller()
                .call(new DeleteStream(StreamRef.named(Parameters.streamName(request))))
                .thenApply(deleted -> Result.NONE);
    }

    static CompletableFuture<Result> setRetention(AwsRequest request, boolean increases) {
        int hours = Parameters.required("RetentionPeriodHours", request.input().integer("RetentionPeriodHours"));
        if (hours < MIN_HOURS || hours > MAX_HOURS) {
            throw KinesisErrors.invalid(
                    "RetentionPeriodHours must be from " + MIN_HOURS + " to " + MAX_HOURS + ", not " + hours + ".");
        }
        return configure(request, stream -> {
            long change = hours * HOUR_MILLIS - stream.retentionMillis();
            if (increases ? change < 0 : change > 0) {
                throw KinesisErrors.invalid("A retention period of " + hours + " hours is "
                        + (increases ? "shorter" : "longer") + " than the present one.");
            }
            return new ConfigureStream(StreamRef.withId(stream.id()), false, List.of(), retention(hours), false);
        });
    }

    static CompletableFuture<Result> configure(AwsRequest request, Function<StreamView, ConfigureStream> plan) {
        return Parameters.askStream(request, plan)
                .thenCompose(change -> request.caller().call(change))
                .thenApply(done -> Result.NONE);
    }

    /** Rounded up. A stream that keeps its records for longer than Kinesis can shows the most that Kinesis does. */
    static long retentionHours(StreamView stream) {
        return Math.min(MAX_HOURS, (stream.retentionMillis() + HOUR_MILLIS - 1) / HOUR_MILLIS);
    }

    private static SortedMap<String, String> retention(int hours) {
        return new TreeMap<>(Map.of("retention.ms", Long.toString(hours * HOUR_MILLIS)));
    }

    private static int shardCount(Input input) {
        String mode = input.structure("StreamModeDetails").text("StreamMode");
        Integer count = input.integer("ShardCount");
        if (mode != null && !mode.equals("PROVISIONED") && !mode.equals("ON_DEMAND")) {
            throw KinesisErrors.violation("StreamMode", "be PROVISIONED or ON_DEMAND");
        }
        if (count == null ? "PROVISIONED".equals(mode) : count < 1) {
            throw KinesisErrors.violation("ShardCount", "be at least 1");
        }
        return count == null ? ON_DEMAND_SHARDS : count;
    }

    private static void refuseOptions(Input input) {
        Integer recordKib = input.integer("MaxRecordSizeInKiB");
        if (recordKib != null && recordKib != Putting.MAX_RECORD_BYTES >> 10) {
            throw KinesisErrors.unsupported("MaxRecordSizeInKiB", "any limit but 1024");
        }

        if ("AUTO".equals(input.text("RecordDistributionStrategy"))) {
            throw KinesisErrors.unsupported("RecordDistributionStrategy", "records without a partition key");
        }
    }
}
