package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.share.SharePolicy;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What the operator's settings say about all groups.
 *
 * @param initialDelayMillis how long an empty classic group waits for more members after one has joined
 * @param minSessionMillis of the time-out that a classic member asks for
 * @param retentionMillis how long an offset outlasts its use
 * @param tunables the numbers that a group may set for itself, by the name of the group setting
 */
public record GroupRules(
        int initialDelayMillis,
        int minSessionMillis,
        int maxSessionMillis,
        long retentionMillis,
        int maxMetadataBytes,
        Limits limits,
        SortedMap<String, Tunable> tunables) {
    /** Follows {@link GroupType#label} in the name of a setting. */
    public static final String SESSION = ".session.timeout.ms";

    public static final String HEARTBEAT = ".heartbeat.interval.ms";

    public static final GroupRules STANDARD = new GroupRules(
            3_000,
            6_000,
            1_800_000,
            604_800_000,
            4_096,
            new Limits(100_000, 64 << 20, 256 << 20, Integer.MAX_VALUE, Integer.MAX_VALUE, 200),
            Collections.unmodifiableSortedMap(new TreeMap<>(Map.of(
                    GroupType.CONSUMER.label() + SESSION,
                    new Tunable(45_000, 45_000, 60_000),
                    GroupType.CONSUMER.label() + HEARTBEAT,
                    new Tunable(5_000, 5_000, 15_000),
                    GroupType.SHARE.label() + SESSION,
                    new Tunable(45_000, 45_000, 60_000),
                    GroupType.SHARE.label() + HEARTBEAT,
                    new Tunable(5_000, 5_000, 15_000),
                    SharePolicy.LOCK_DURATION,
                    new Tunable(30_000, 15_000, 60_000),
                    SharePolicy.DELIVERY_LIMIT,
                    new Tunable(5, 2, 10),
                    SharePolicy.LOCK_LIMIT,
                    new Tunable(2_000, 100, 4_000)))));

    /** Bytes are those of memory: members, assignments and open transactions, but not committed offsets. */
    public record Limits(
            int groups, long groupBytes, long totalBytes, int classicMembers, int consumerMembers, int shareMembers) {
        public int members(GroupType type) {
            return switch (type) {
                case CLASSIC -> classicMembers;
                case CONSUMER -> consumerMembers;
                case SHARE -> shareMembers;
            };
        }
    }

    public record Tunable(int standard, int min, int max) {}

    public void write(Encoder out) {
        out.number(initialDelayMillis).number(minSessionMillis).number(maxSessionMillis);
        out.number(retentionMillis).number(maxMetadataBytes);
        out.number(limits.groups()).number(limits.groupBytes()).number(limits.totalBytes());
        out.number(limits.classicMembers()).number(limits.consumerMembers()).number(limits.shareMembers());
        out.list(
                tunables.entrySet(),
                (entry, to) -> to.text(entry.getKey())
                        .number(entry.getValue().standard())
                        .number(entry.getValue().min())
                        .number(entry.getValue().max()));
    }

    public static GroupRules read(Decoder in) {
        return new GroupRules(
                in.count(),
                in.count(),
                in.count(),
                in.number(),
                in.count(),
                new Limits(in.count(), in.number(), in.number(), in.count(), in.count(), in.count()),
                readTunables(in));
    }

    private static SortedMap<String, Tunable> readTunables(Decoder in) {
        SortedMap<String, Tunable> tunables = new TreeMap<>();
        for (int left = in.count(); left > 0; left--) {
            tunables.put(in.text(), new Tunable(in.count(), in.count(), in.count()));
        }
        return tunables;
    }
}
