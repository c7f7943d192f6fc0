package io.millrace.server;

import io.millrace.engine.command.stream.StreamRules;
import io.millrace.protocol.kafka.api.KafkaSettings;
import java.time.Duration;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code kafka.}, checked.
 *
 * @param port null if the protocol is switched off
 */
record KafkaOptions(@Nullable Integer port, KafkaSettings frontEnd, StreamRules streams) {
    static final String LISTENER = "PLAINTEXT";

    /** A few times what a partition takes. */
    private static final int HEAP_BYTES_PER_PARTITION = 8 << 10;

    static KafkaOptions of(Settings settings, @Nullable Integer port) {
        long heap = Runtime.getRuntime().maxMemory();
        int maxRequestBytes = (int) Math.min(100 << 20, heap / 16);
        KafkaSettings frontEnd = new KafkaSettings(
                "/",
                20_000,
                Duration.ofMinutes(10),
                maxRequestBytes,
                maxRequestBytes,
                settings.flag(Setting.KAFKA_AUTO_CREATE),
                10_000,
                settings.integer(Setting.KAFKA_PARTITIONS, 1, Integer.MAX_VALUE),
                Duration.ofMinutes(15));
        SortedMap<String, String> defaults = new TreeMap<>();
        defaults.put("retention.ms", String.valueOf(settings.integer(Setting.KAFKA_RETENTION, -1, Integer.MAX_VALUE)));
        StreamRules standard = StreamRules.STANDARD;
        return new KafkaOptions(
                port,
                frontEnd,
                new StreamRules(
                        defaults,
                        heap / HEAP_BYTES_PER_PARTITION,
                        standard.producerExpiryMillis(),
                        standard.transactorExpiryMillis()));
    }
}
