package io.millrace.message;

import io.millrace.message.amqp091.BasicProperties;
import io.millrace.message.amqp10.Sections;
import io.millrace.message.aws.AwsMapping;
import io.millrace.message.aws.AwsProperties;

/** The form in which a message's properties arrived, and are stored. Stored by position. */
public enum Format {
    AMQP_091,
    /** See {@link Batches}. */
    KAFKA_BATCH,
    /** See {@link Marker}. */
    MARKER,
    /** See {@link Neutral#encode}. */
    NEUTRAL,
    /** Stands for offsets whose records compaction has removed. */
    GAP,
    /** See {@link AwsProperties}. */
    AWS,
    /** See {@link Sections}. */
    AMQP_10;

    Neutral neutral(byte[] properties) {
        return switch (this) {
            case AMQP_091 -> BasicProperties.parse(properties).toNeutral();
            case NEUTRAL -> Neutral.decode(properties);
            case AWS -> AwsMapping.toNeutral(AwsProperties.decode(properties));
            case AMQP_10 -> new Sections(properties).toNeutral();
            default -> Neutral.EMPTY;
        };
    }

    Traits traits(byte[] properties) {
        return switch (this) {
            case AMQP_091 -> BasicProperties.parse(properties).toTraits();
            case AMQP_10 -> new Sections(properties).toTraits();
            default -> Traits.NONE;
        };
    }

    /** Whether its senders may have had no way but text to give a number, as over STOMP and Kafka. */
    public boolean mayHaveNumbersAsText() {
        return this == AMQP_091 || this == NEUTRAL || this == AWS;
    }
}
