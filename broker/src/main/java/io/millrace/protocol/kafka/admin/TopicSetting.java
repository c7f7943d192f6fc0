package io.millrace.protocol.kafka.admin;

import static io.millrace.protocol.kafka.admin.ValueRule.flag;
import static io.millrace.protocol.kafka.admin.ValueRule.intFrom;
import static io.millrace.protocol.kafka.admin.ValueRule.intIn;
import static io.millrace.protocol.kafka.admin.ValueRule.listOf;
import static io.millrace.protocol.kafka.admin.ValueRule.longFrom;
import static io.millrace.protocol.kafka.admin.ValueRule.oneOf;
import static io.millrace.protocol.kafka.admin.ValueRule.ratio;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every topic config of Kafka 4.4. A constant's name is the config's, and the engine picks out those that have an effect. */
@SuppressWarnings("ImmutableEnumChecker") // A rule is a pure function.
public enum TopicSetting {
    CLEANUP_POLICY("log.cleanup.policy", "delete", listOf("compact|delete", "compact and delete")),
    COMPRESSION_GZIP_LEVEL("compression.gzip.level", -1, intIn(-1, 9).except("0")),
    COMPRESSION_LZ4_LEVEL("compression.lz4.level", 9, intIn(1, 17)),
    COMPRESSION_TYPE(
            "compression.type", "producer", oneOf("uncompressed", "zstd", "lz4", "snappy", "gzip", "producer")),
    COMPRESSION_ZSTD_LEVEL("compression.zstd.level", 3, intIn(-131_072, 22)),
    DELETE_RETENTION_MS("log.cleaner.delete.retention.ms", 86_400_000, longFrom(0)),
    ERRORS_DEADLETTERQUEUE_GROUP_ENABLE(null, false, flag()),
    FILE_DELETE_DELAY_MS("log.segment.delete.delay.ms", 60_000, longFrom(0)),
    FLUSH_MESSAGES("log.flush.interval.messages", Long.MAX_VALUE, longFrom(1)),
    FLUSH_MS("log.flush.interval.ms", Long.MAX_VALUE, longFrom(0)),
    FOLLOWER_REPLICATION_THROTTLED_REPLICAS(null, "", replicas()),
    INDEX_INTERVAL_BYTES("log.index.interval.bytes", 4_096, intFrom(0)),
    /** As in Kafka, it is shown only where it is set. */
    INTERNAL_SEGMENT_BYTES(null, "", intFrom(1)),
    LEADER_REPLICATION_THROTTLED_REPLICAS(null, "", replicas()),
    LOCAL_RETENTION_BYTES("log.local.retention.bytes", -2, longFrom(-2)),
    LOCAL_RETENTION_MS("log.local.retention.ms", -2, longFrom(-2)),
    MAX_COMPACTION_LAG_MS("log.cleaner.max.compaction.lag.ms", Long.MAX_VALUE, longFrom(1)),
    MAX_DECOMPRESSED_MESSAGE_BYTES("max.decompressed.message.bytes", 2_147_483_639, intIn(1, 2_147_483_639)),
    MAX_MESSAGE_BYTES("message.max.bytes", 1_048_588, intFrom(0)),
    MESSAGE_TIMESTAMP_AFTER_MAX_MS("log.message.timestamp.after.max.ms", 3_600_000, longFrom(0)),
    MESSAGE_TIMESTAMP_BEFORE_MAX_MS("log.message.timestamp.before.max.ms", Long.MAX_VALUE, longFrom(0)),
    MESSAGE_TIMESTAMP_TYPE("log.message.timestamp.type", "CreateTime", oneOf("CreateTime", "LogAppendTime")),
    MIN_CLEANABLE_DIRTY_RATIO("log.cleaner.min.cleanable.ratio", 0.5, ratio()),
    MIN_COMPACTION_LAG_MS("log.cleaner.min.compaction.lag.ms", 0, longFrom(0)),
    MIN_INSYNC_REPLICAS("min.insync.replicas", 1, intFrom(1)),
    PREALLOCATE("log.preallocate", false, flag()),
    REMOTE_COPY_LAG_BYTES("log.remote.copy.lag.bytes", -1, longFrom(-1)),
    REMOTE_COPY_LAG_MS("log.remote.copy.lag.ms", 0, longFrom(-1)),
    REMOTE_LOG_COPY_DISABLE(null, false, flag()),
    REMOTE_LOG_DELETE_ON_DISABLE(null, false, flag()),
    REMOTE_STORAGE_ENABLE(null, false, flag()),
    RETENTION_BYTES("log.retention.bytes", -1, longFrom(Long.MIN_VALUE)),
    RETENTION_MS("log.retention.ms", 604_800_000, longFrom(-1)),
    SEGMENT_BYTES("log.segment.bytes", 1 << 30, intFrom(1 << 20)),
    SEGMENT_INDEX_BYTES("log.index.size.max.bytes", 10 << 20, intFrom(4)),
    SEGMENT_JITTER_MS("log.roll.jitter.ms", 0, longFrom(0)),
    SEGMENT_MS("log.roll.ms", 604_800_000, longFrom(1)),
    UNCLEAN_LEADER_ELECTION_ENABLE("unclean.leader.election.enable", false, flag());

    private final String key = name().toLowerCase(Locale.ROOT).replace('_', '.');
    private final @Nullable String brokerKey;
    private final String defaultValue;
    private final ValueRule rule;

    TopicSetting(@Nullable String brokerKey, Object defaultValue, ValueRule rule) {
        this.brokerKey = brokerKey;
        this.defaultValue = defaultValue.toString();
        this.rule = rule;
    }

    static Optional<TopicSetting> withKey(String key) {
        return Arrays.stream(values())
                .filter(setting -> setting.key.equals(key))
                .findFirst();
    }

    public static Optional<TopicSetting> withBrokerKey(String key) {
        return Arrays.stream(values())
                .filter(setting -> key.equals(setting.brokerKey))
                .findFirst();
    }

    public String key() {
        return key;
    }

    /** The broker's config that gives its default, if one does. */
    public @Nullable String brokerKey() {
        return brokerKey;
    }

    public String defaultValue() {
        return defaultValue;
    }

    public ValueRule rule() {
        return rule;
    }

    private static ValueRule replicas() {
        return listOf("\\d+:\\d+|\\*", "PARTITION:BROKER, or *");
    }
}
