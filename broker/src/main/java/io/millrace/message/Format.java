package io.millrace.message;

import io.millrace.message.amqp091.BasicProperties;
import io.millrace.message.amqp091.BrokerHeaders;

/** The form in which a message's properties arrived, and are stored. Stored by position. */
public enum Format {
    AMQP_091,
    /** See {@link Batches}. */
    KAFKA_BATCH,
    /** See {@link Marker}. */
    MARKER;

    /** The typed headers that a receiver would see. */
    Fields headers(Envelope envelope) {
        return this == AMQP_091
                ? BasicProperties.parse(BrokerHeaders.apply(envelope, 0)).headers()
                : Fields.EMPTY;
    }
}
