package io.millrace.engine.stream;

import static io.millrace.engine.command.Refusal.Reason.BAD_SETTING;

import java.util.Map;

/**
 * How a stream is compacted, if its policy says so.
 *
 * @param minLagMillis a record stays at least this long after it arrived
 * @param maxLagMillis after this long it is compacted, however little is dirty
 * @param tombstoneMillis how long a tombstone stays once the records that it deletes are gone
 * @param minDirtyRatio the share of a partition that must be new for a pass to be worth its cost
 */
public record CompactionOptions(long minLagMillis, long maxLagMillis, long tombstoneMillis, double minDirtyRatio) {
    static CompactionOptions of(Map<String, String> settings) {
        return new CompactionOptions(
                StreamOptions.limit(settings, "min.compaction.lag.ms", 0),
                StreamOptions.limit(settings, "max.compaction.lag.ms", StreamOptions.UNLIMITED),
                StreamOptions.limit(settings, "delete.retention.ms", 86_400_000),
                ratio(settings.getOrDefault("min.cleanable.dirty.ratio", "0.5")));
    }

    private static double ratio(String text) {
        double ratio;
        try {
            ratio = Double.parseDouble(text);
        } catch (NumberFormatException e) {
            ratio = Double.NaN;
        }
        if (ratio >= 0 && ratio <= 1) {
            return ratio;
        }
        throw BAD_SETTING.because("min.cleanable.dirty.ratio must be a number from 0 to 1, not '" + text + "'");
    }
}
