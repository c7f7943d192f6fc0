package io.millrace.protocol.kafka.api;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What the operator decides about the Kafka front end.
 *
 * @param allowsAnonymous a client without credentials may do everything; otherwise it is taken for guest
 * @param maxRequestBytes for a produce request; any other may have a quarter of it
 * @param maxInflatedBytes the most that one compressed batch may hold
 * @param maxAutoCreatedTopics no topic is created on first use once there are this many
 * @param shown the broker's configs, as clients are told
 */
public record KafkaSettings(
        String virtualHost,
        boolean allowsAnonymous,
        List<String> saslMechanisms,
        int maxConnections,
        Duration maxIdle,
        int maxRequestBytes,
        int maxInflatedBytes,
        boolean autoCreatesTopics,
        int maxAutoCreatedTopics,
        int defaultPartitions,
        boolean deletesTopics,
        Duration maxTransactionTimeout,
        int maxShareSessions,
        Path dataFolder,
        Map<String, Shown> shown) {
    public static final List<String> SASL_MECHANISMS = List.of("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512");

    public record Shown(String value, boolean isDefault) {}
}
