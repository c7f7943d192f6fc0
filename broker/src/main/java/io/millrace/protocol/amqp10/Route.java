package io.millrace.protocol.amqp10;

import io.millrace.message.Address;
import io.millrace.protocol.shared.Destination;

/** Where a message goes. */
record Route(Destination destination, NodeType type, Address address) {
    Route(Destination destination, NodeType type) {
        this(destination, type, destination.toAddress());
    }

    /** Whether its sender hears that no queue took a message. In JMS and Service Bus, a topic without subscribers is no failure. */
    boolean needsQueue(boolean isServiceBus) {
        return !type.isTopic() && !(isServiceBus && destination.isExchange());
    }
}
