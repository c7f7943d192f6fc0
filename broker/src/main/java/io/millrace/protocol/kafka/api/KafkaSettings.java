package io.millrace.protocol.kafka.api;

import java.time.Duration;

/**
 * What the operator decides about the Kafka front end.
 *
 * @param maxRequestBytes for a produce request; any other may have a quarter of it
 * @param maxInflatedBytes the most that one compressed batch may hold
 * @param maxAutoCreatedTopics no topic is created on first use once there are this many
 */
public record KafkaSettings(
        String virtualHost,
        int maxConnections,
        Duration maxIdle,
        int maxRequestBytes,
        int maxInflatedBytes,
        boolean autoCreatesTopics,
        int maxAutoCreatedTopics,
        int defaultPartitions,
        Duration maxTransactionTimeout) {}
