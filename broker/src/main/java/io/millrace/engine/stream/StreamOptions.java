package io.millrace.engine.stream;

import static io.millrace.engine.command.Refusal.Reason.BAD_SETTING;

import java.util.HashMap;
import java.util.Map;

/**
 * How a stream behaves, as its settings say. A limit that is not set is {@link #UNLIMITED}.
 *
 * @param deletes whether old records may be dropped; if not, both retentions are unlimited
 * @param graceMillis a record is kept at least this long after it arrived, however old its timestamp is
 * @param sectionBytes a section is closed at this size
 * @param sectionMillis or at this age
 */
record StreamOptions(
        boolean deletes,
        boolean compacts,
        long retentionMillis,
        long retentionBytes,
        long graceMillis,
        long sectionBytes,
        long sectionMillis,
        long maxBatchBytes,
        boolean usesAppendTime,
        long maxPastMillis,
        long maxFutureMillis,
        CompactionOptions compaction) {
    /** Far enough from overflow to be added to a time. */
    static final long UNLIMITED = Long.MAX_VALUE / 4;

    private static final long WEEK_MILLIS = 604_800_000;
    private static final long MAX_GRACE_MILLIS = 300_000;
    private static final long MAX_SECTION_BYTES = 1 << 20;

    /** Refuses a value that it cannot read. */
    static StreamOptions of(Map<String, String> own, Map<String, String> defaults) {
        Map<String, String> settings = new HashMap<>(defaults);
        settings.putAll(own);
        String policy = settings.getOrDefault("cleanup.policy", "delete");
        boolean deletes = policy.contains("delete");
        boolean compacts = policy.contains("compact");
        long retentionMillis = Math.max(limit(settings, "retention.ms", WEEK_MILLIS), deletes ? 0 : UNLIMITED);
        long retentionBytes = Math.max(limit(settings, "retention.bytes", UNLIMITED), deletes ? 0 : UNLIMITED);
        CompactionOptions compaction = CompactionOptions.of(settings);
        return new StreamOptions(
                deletes,
                compacts,
                retentionMillis,
                retentionBytes,
                Math.min(retentionMillis, MAX_GRACE_MILLIS),
                Math.min(limit(settings, "segment.bytes", UNLIMITED), Math.min(MAX_SECTION_BYTES, retentionBytes / 8)),
                Math.min(
                        limit(settings, "segment.ms", WEEK_MILLIS),
                        Math.min(retentionMillis / 8, compacts ? compaction.maxLagMillis() : UNLIMITED)),
                limit(settings, "max.message.bytes", 1_048_588),
                "LogAppendTime".equals(settings.get("message.timestamp.type")),
                limit(settings, "message.timestamp.before.max.ms", UNLIMITED),
                limit(settings, "message.timestamp.after.max.ms", 3_600_000),
                compaction);
    }

    /** A negative number means none. */
    static long limit(Map<String, String> settings, String name, long otherwise) {
        String text = settings.get(name);
        try {
            long value = text == null ? otherwise : Long.parseLong(text);
            return value < 0 ? UNLIMITED : Math.min(value, UNLIMITED);
        } catch (NumberFormatException e) {
            throw BAD_SETTING.because(name + " must be a whole number, not '" + text + "'");
        }
    }
}
