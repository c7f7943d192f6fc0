package io.millrace.server;

import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.share.SharePolicy;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** Reads the settings about Kafka's groups. */
final class KafkaGroupOptions {
    private static final int HEAP_BYTES_PER_GROUP = 16 << 10;
    private static final int MAX_SHARE_LOCKS = 10_000;

    private KafkaGroupOptions() {}

    static GroupRules rules(Settings settings) {
        int minSession = positive(settings, Setting.KAFKA_GROUP_MIN_SESSION);
        GroupRules.Tunable session = tunable(
                settings,
                Setting.KAFKA_CONSUMER_SESSION,
                Setting.KAFKA_CONSUMER_MIN_SESSION,
                Setting.KAFKA_CONSUMER_MAX_SESSION);
        GroupRules.Tunable heartbeat = tunable(
                settings,
                Setting.KAFKA_CONSUMER_HEARTBEAT,
                Setting.KAFKA_CONSUMER_MIN_HEARTBEAT,
                Setting.KAFKA_CONSUMER_MAX_HEARTBEAT);
        settings.check(
                Setting.KAFKA_CONSUMER_HEARTBEAT,
                "less than " + Setting.KAFKA_CONSUMER_SESSION.key(),
                heartbeat,
                heartbeat.standard() < session.standard());
        SortedMap<String, GroupRules.Tunable> tunables = new TreeMap<>();
        tunables.put(GroupType.CONSUMER.label() + GroupRules.SESSION, session);
        tunables.put(GroupType.CONSUMER.label() + GroupRules.HEARTBEAT, heartbeat);
        addShareTunables(settings, tunables);
        return new GroupRules(
                settings.integer(Setting.KAFKA_GROUP_INITIAL_DELAY, 0, Integer.MAX_VALUE),
                minSession,
                settings.integer(Setting.KAFKA_GROUP_MAX_SESSION, minSession, Integer.MAX_VALUE),
                TimeUnit.MINUTES.toMillis(positive(settings, Setting.KAFKA_OFFSETS_RETENTION)),
                settings.integer(Setting.KAFKA_OFFSET_METADATA, 0, Short.MAX_VALUE),
                limits(settings),
                tunables);
    }

    private static void addShareTunables(Settings settings, Map<String, GroupRules.Tunable> tunables) {
        GroupRules.Tunable session = tunable(
                settings,
                Setting.KAFKA_SHARE_SESSION,
                Setting.KAFKA_SHARE_MIN_SESSION,
                Setting.KAFKA_SHARE_MAX_SESSION);
        GroupRules.Tunable heartbeat = tunable(
                settings,
                Setting.KAFKA_SHARE_HEARTBEAT,
                Setting.KAFKA_SHARE_MIN_HEARTBEAT,
                Setting.KAFKA_SHARE_MAX_HEARTBEAT);
        GroupRules.Tunable locks = tunable(
                settings, Setting.KAFKA_SHARE_LOCKS, Setting.KAFKA_SHARE_MIN_LOCKS, Setting.KAFKA_SHARE_MAX_LOCKS);
        settings.check(
                Setting.KAFKA_SHARE_HEARTBEAT,
                "less than " + Setting.KAFKA_SHARE_SESSION.key(),
                heartbeat,
                heartbeat.standard() < session.standard());
        settings.check(
                locks.standard() > MAX_SHARE_LOCKS ? Setting.KAFKA_SHARE_LOCKS : Setting.KAFKA_SHARE_MAX_LOCKS,
                "at most " + MAX_SHARE_LOCKS,
                locks,
                locks.max() <= MAX_SHARE_LOCKS);
        tunables.put(GroupType.SHARE.label() + GroupRules.SESSION, session);
        tunables.put(GroupType.SHARE.label() + GroupRules.HEARTBEAT, heartbeat);
        tunables.put(SharePolicy.LOCK_LIMIT, locks);
        tunables.put(
                SharePolicy.LOCK_DURATION,
                tunable(
                        settings,
                        Setting.KAFKA_SHARE_LOCK_DURATION,
                        Setting.KAFKA_SHARE_MIN_LOCK_DURATION,
                        Setting.KAFKA_SHARE_MAX_LOCK_DURATION));
        tunables.put(
                SharePolicy.DELIVERY_LIMIT,
                tunable(
                        settings,
                        Setting.KAFKA_SHARE_DELIVERIES,
                        Setting.KAFKA_SHARE_MIN_DELIVERIES,
                        Setting.KAFKA_SHARE_MAX_DELIVERIES));
    }

    private static GroupRules.Limits limits(Settings settings) {
        long heap = Runtime.getRuntime().maxMemory();
        int groups = settings.integer(Setting.KAFKA_MAX_GROUPS, 0, Integer.MAX_VALUE);
        long bytes = settings.bytes(Setting.KAFKA_GROUP_MAX_BYTES, 0, heap / 8);
        return new GroupRules.Limits(
                groups > 0 ? groups : (int) (heap / HEAP_BYTES_PER_GROUP),
                bytes > 0 ? bytes : heap / 32,
                heap / 8,
                positive(settings, Setting.KAFKA_GROUP_MAX_SIZE),
                positive(settings, Setting.KAFKA_CONSUMER_MAX_SIZE),
                positive(settings, Setting.KAFKA_SHARE_MAX_SIZE));
    }

    /** A bound that the operator has not set gives way to the value. */
    private static GroupRules.Tunable tunable(Settings settings, Setting standard, Setting min, Setting max) {
        int low = positive(settings, min);
        int high = positive(settings, max);
        int value = settings.integer(
                standard, settings.isDefault(min) ? 1 : low, settings.isDefault(max) ? Integer.MAX_VALUE : high);
        return new GroupRules.Tunable(value, Math.min(low, value), Math.max(high, value));
    }

    private static int positive(Settings settings, Setting setting) {
        return settings.integer(setting, 1, Integer.MAX_VALUE);
    }
}
