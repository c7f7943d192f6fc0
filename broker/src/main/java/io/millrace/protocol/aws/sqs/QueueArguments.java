package io.millrace.protocol.aws.sqs;

import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import org.jspecify.annotations.Nullable;

/** The engine's arguments that stand for attributes of SQS. */
final class QueueArguments {
    static final String DELAY = "x-default-delay";
    static final String TTL = "x-message-ttl";
    static final String EXPIRY_ACTION = "x-expiry-action";
    static final String DEDUPLICATION_SCOPE = "x-dedup-scope";

    private static final String ORDERED_GROUPS = "x-ordered-groups";
    private static final String DEDUPLICATION_WINDOW = "x-dedup-window";
    private static final long FIFO_WINDOW_MILLIS = 300_000;

    private QueueArguments() {}

    /** Only what can never change, since a declaration over AMQP has to repeat it. */
    static Fields declared(boolean fifo) {
        return fifo
                ? Fields.EMPTY
                        .with(ORDERED_GROUPS, Value.of(true))
                        .with(DEDUPLICATION_WINDOW, Value.of(FIFO_WINDOW_MILLIS))
                : Fields.EMPTY;
    }

    static boolean isFifo(QueueDefinition queue) {
        return queue.name().endsWith(QueueNames.FIFO_SUFFIX)
                && Value.of(true).equals(queue.arguments().get(ORDERED_GROUPS))
                && dropsRepeats(queue);
    }

    static boolean dropsRepeats(QueueDefinition queue) {
        return number(queue, DEDUPLICATION_WINDOW, 0) > 0;
    }

    static long number(QueueDefinition queue, String name, long otherwise) {
        return queue.arguments().get(name) instanceof Value.Scalar scalar ? scalar.bits() : otherwise;
    }

    static @Nullable String text(QueueDefinition queue, String name) {
        Value value = queue.arguments().get(name);
        return value == null ? null : value.toString();
    }
}
