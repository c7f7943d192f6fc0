package io.millrace.protocol.amqp10;

import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.Arrays;
import org.apache.qpid.protonj2.types.Symbol;
import org.jspecify.annotations.Nullable;

/** What a JMS client takes a bare name for. The order is that of the annotation's values. */
enum NodeType {
    QUEUE("queue"),
    TOPIC("topic"),
    TEMPORARY_QUEUE("temporary-queue"),
    TEMPORARY_TOPIC("temporary-topic"),
    /** The client has not said. */
    UNSTATED("");

    private static final String ANNOTATION = "x-opt-jms-dest";
    private static final NodeType[] ALL = values();

    private final String capability;

    NodeType(String capability) {
        this.capability = capability;
    }

    static NodeType of(Symbol @Nullable [] capabilities) {
        return Arrays.stream(ALL)
                .filter(type -> Capabilities.has(capabilities, Symbol.valueOf(type.capability)))
                .findFirst()
                .orElse(UNSTATED);
    }

    /** Of the destination of a message for the anonymous relay. */
    static NodeType of(Fields headers) {
        return headers.get(ANNOTATION) instanceof Value.Scalar type && type.bits() >= 0 && type.bits() < ALL.length
                ? ALL[(int) type.bits()]
                : UNSTATED;
    }

    boolean isTopic() {
        return this == TOPIC || this == TEMPORARY_TOPIC;
    }
}
