package io.millrace.message;

import io.millrace.message.amqp091.BasicProperties;
import io.millrace.message.amqp091.BrokerHeaders;

/** The form in which a message's properties arrived, and are stored. Stored by position. */
public enum Format {
    AMQP_091;

    /** The typed headers that a receiver would see. */
    Fields headers(Envelope envelope) {
        return BasicProperties.parse(BrokerHeaders.apply(envelope, 0)).headers();
    }
}
