package io.millrace.server;

import io.millrace.engine.command.stream.StreamRules;
import io.millrace.message.Envelope;
import io.millrace.protocol.kafka.admin.TopicSetting;
import io.millrace.protocol.kafka.admin.ValueRule;
import io.millrace.protocol.kafka.api.KafkaSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The settings under {@code kafka.}, checked.
 *
 * @param listeners none if the protocol is switched off
 */
record KafkaOptions(List<KafkaListeners.Listener> listeners, KafkaSettings frontEnd, StreamRules streams) {
    static final String PREFIX = "kafka.";

    private static final Logger LOG = LoggerFactory.getLogger(KafkaOptions.class);

    /** A few times what a partition takes. */
    private static final int HEAP_BYTES_PER_PARTITION = 8 << 10;

    private static final int HEAP_SHARE_OF_REQUEST = 16;
    private static final int MIN_REQUEST_BYTES = 4 << 10;

    /** Clients are shown each value, in a string of the protocol. */
    private static final int MAX_VALUE_LENGTH = 8_192;

    static KafkaOptions of(Settings settings, List<KafkaListeners.Listener> listeners, Path data, int nodeId) {
        long heap = Runtime.getRuntime().maxMemory();
        int maxRequestBytes = (int) withinHeap(
                settings,
                Setting.KAFKA_MAX_REQUEST,
                settings.integer(Setting.KAFKA_MAX_REQUEST, MIN_REQUEST_BYTES, Integer.MAX_VALUE),
                heap / HEAP_SHARE_OF_REQUEST);
        int maxInflatedBytes = (int) withinHeap(
                settings,
                Setting.KAFKA_MAX_INFLATED,
                settings.bytes(Setting.KAFKA_MAX_INFLATED, MIN_REQUEST_BYTES, 1 << 30),
                heap / HEAP_SHARE_OF_REQUEST);
        long maxPartitions = withinHeap(
                settings,
                Setting.KAFKA_MAX_PARTITIONS,
                settings.integer(Setting.KAFKA_MAX_PARTITIONS, 1, Integer.MAX_VALUE),
                heap / HEAP_BYTES_PER_PARTITION);

        Map<String, KafkaSettings.Shown> shown = shown(settings);
        Map.of(
                        Setting.KAFKA_MAX_REQUEST,
                        maxRequestBytes,
                        Setting.KAFKA_MAX_INFLATED,
                        maxInflatedBytes,
                        Setting.KAFKA_MAX_PARTITIONS,
                        maxPartitions,
                        Setting.KAFKA_NODE_ID,
                        nodeId,
                        Setting.KAFKA_BROKER_ID,
                        nodeId)
                .forEach((setting, inForce) -> shown.put(
                        kafkaName(setting), new KafkaSettings.Shown(inForce.toString(), settings.isDefault(setting))));
        shown.put("log.dirs", new KafkaSettings.Shown(data.toString(), settings.isDefault(Setting.DATA)));

        List<String> mechanisms = settings.list(Setting.KAFKA_SASL_MECHANISMS);
        KafkaSettings frontEnd = new KafkaSettings(
                ServerOptions.virtualHost(settings, Setting.KAFKA_VIRTUAL_HOST),
                ServerOptions.allowsAnonymous(settings, Setting.KAFKA_ALLOW_ANONYMOUS),
                settings.check(
                        Setting.KAFKA_SASL_MECHANISMS,
                        "one or more of " + KafkaSettings.SASL_MECHANISMS,
                        mechanisms,
                        !mechanisms.isEmpty() && KafkaSettings.SASL_MECHANISMS.containsAll(mechanisms)),
                settings.integer(Setting.KAFKA_MAX_CONNECTIONS, 1, Integer.MAX_VALUE),
                maxIdle(settings),
                maxRequestBytes,
                maxInflatedBytes,
                settings.flag(Setting.KAFKA_AUTO_CREATE),
                settings.integer(Setting.KAFKA_MAX_AUTO_CREATED, 0, Integer.MAX_VALUE),
                settings.integer(Setting.KAFKA_PARTITIONS, 1, (int) maxPartitions),
                settings.flag(Setting.KAFKA_DELETE_TOPICS),
                Duration.ofMillis(settings.integer(Setting.KAFKA_MAX_TRANSACTION_TIMEOUT, 1, Integer.MAX_VALUE)),
                settings.integer(Setting.KAFKA_SHARE_MAX_SESSIONS, 1, Integer.MAX_VALUE),
                data,
                shown);
        StreamRules streams = new StreamRules(
                topicDefaults(settings),
                maxPartitions,
                settings.integer(Setting.KAFKA_PRODUCER_EXPIRY, 1, Integer.MAX_VALUE),
                settings.integer(Setting.KAFKA_TRANSACTOR_EXPIRY, 1, Integer.MAX_VALUE),
                settings.bytes(Setting.STREAMS_DISK_BUDGET, 0, Long.MAX_VALUE));
        return new KafkaOptions(listeners, frontEnd, streams);
    }

    private static Duration maxIdle(Settings settings) {
        long millis = ValueRule.longFrom(-1)
                .except("0")
                .canonical(settings.text(Setting.KAFKA_MAX_IDLE))
                .map(Long::parseLong)
                .orElseThrow(() -> settings.invalid(Setting.KAFKA_MAX_IDLE, "a whole number from 1 up, or -1"));
        return Duration.ofMillis(millis < 0 ? Envelope.MAX_TTL_MILLIS : Math.min(millis, Envelope.MAX_TTL_MILLIS));
    }

    /** Only those that are given, under the names of topic configs. Of one time in several units, the finest counts. */
    private static SortedMap<String, String> topicDefaults(Settings settings) {
        SortedMap<String, String> defaults = new TreeMap<>();
        putTime(settings, defaults, "segment.ms", Setting.KAFKA_ROLL_HOURS, TimeUnit.HOURS, 1);
        putTime(settings, defaults, "retention.ms", Setting.KAFKA_RETENTION_HOURS, TimeUnit.HOURS, -1);
        putTime(settings, defaults, "retention.ms", Setting.KAFKA_RETENTION_MINUTES, TimeUnit.MINUTES, -1);
        for (Setting setting : Setting.values()) {
            if (setting.key().startsWith(PREFIX) && !settings.isDefault(setting)) {
                TopicSetting.withBrokerKey(kafkaName(setting))
                        .ifPresent(config -> defaults.put(
                                config.key(),
                                config.rule()
                                        .canonical(settings.show(setting))
                                        .orElseThrow(() -> settings.invalid(
                                                setting, config.rule().expected()))));
            }
        }
        return defaults;
    }

    private static void putTime(
            Settings settings, Map<String, String> defaults, String config, Setting setting, TimeUnit unit, int min) {
        if (!settings.isDefault(setting)) {
            int amount = settings.integer(setting, min, Integer.MAX_VALUE);
            defaults.put(config, String.valueOf(amount < 0 ? -1 : unit.toMillis(amount)));
        }
    }

    private static Map<String, KafkaSettings.Shown> shown(Settings settings) {
        Map<String, KafkaSettings.Shown> shown = new HashMap<>();
        for (Setting setting : Setting.values()) {
            if (setting.key().startsWith(PREFIX)) {
                String value = settings.show(setting).strip();
                settings.check(
                        setting,
                        "at most " + MAX_VALUE_LENGTH + " characters long",
                        value,
                        value.length() <= MAX_VALUE_LENGTH);
                shown.put(kafkaName(setting), new KafkaSettings.Shown(value, settings.isDefault(setting)));
            }
        }
        return shown;
    }

    private static String kafkaName(Setting setting) {
        return setting.key().substring(PREFIX.length());
    }

    private static long withinHeap(Settings settings, Setting setting, long wanted, long possible) {
        if (wanted > possible && !settings.isDefault(setting)) {
            LOG.warn("{} is lowered to {}, which is what the heap allows", setting.key(), possible);
        }
        return Math.min(wanted, possible);
    }
}
