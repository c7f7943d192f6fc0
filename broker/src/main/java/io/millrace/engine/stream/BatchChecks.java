package io.millrace.engine.stream;

import static io.millrace.engine.command.Refusal.Reason.BAD_RECORD;
import static io.millrace.engine.command.Refusal.Reason.BAD_TIMESTAMP;
import static io.millrace.engine.command.Refusal.Reason.TOO_LARGE;

import io.millrace.engine.command.stream.Append;

/** What a stream's settings ask of a batch. */
final class BatchChecks {
    private BatchChecks() {}

    static void require(Append batch, Stream stream, long nowMillis) {
        StreamOptions options = stream.options();
        int bytes = batch.batch().body().size();
        if (batch.count() < 1) {
            throw BAD_RECORD.because("a batch has no records");
        }
        if (bytes > options.maxBatchBytes()) {
            throw TOO_LARGE.because("a batch of " + bytes + " bytes is over the max.message.bytes of stream '"
                    + stream.name() + "', which is " + options.maxBatchBytes());
        }
        if (options.compacts() && !batch.allHaveKeys()) {
            throw BAD_RECORD.because("stream '" + stream.name() + "' is compacted, so each record needs a key");
        }
        if (!options.usesAppendTime()) {
            requireTimely(batch.minTimestamp(), options, nowMillis);
            requireTimely(batch.maxTimestamp(), options, nowMillis);
        }
    }

    private static void requireTimely(long timestamp, StreamOptions options, long nowMillis) {
        long earliest = nowMillis - options.maxPastMillis();
        long latest = options.maxFutureMillis() == StreamOptions.UNLIMITED
                ? Long.MAX_VALUE
                : nowMillis + options.maxFutureMillis();
        if (timestamp != Append.NO_TIME && (timestamp < earliest || timestamp > latest)) {
            throw BAD_TIMESTAMP.because(
                    "the timestamp " + timestamp + " is not within " + Math.max(0, earliest) + " to " + latest
                            + ", as message.timestamp.before.max.ms and message.timestamp.after.max.ms demand");
        }
    }
}
