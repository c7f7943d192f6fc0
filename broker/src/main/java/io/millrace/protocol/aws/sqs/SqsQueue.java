package io.millrace.protocol.aws.sqs;

import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;

import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.engine.command.queue.QueueRef;

/**
 * What sending and receiving need to know of a queue.
 *
 * @param ref has a revision if this is remembered from an earlier request
 * @param dropsRepeats true of every FIFO queue, and of others that were declared so
 */
record SqsQueue(
        QueueRef ref,
        boolean isFifo,
        boolean dropsRepeats,
        boolean deduplicatesByContent,
        int maxMessageBytes,
        int visibilitySeconds,
        int waitSeconds) {

    static SqsQueue of(QueueDefinition definition, QueueRef ref) {
        return new SqsQueue(
                ref,
                QueueArguments.isFifo(definition),
                QueueArguments.dropsRepeats(definition),
                Boolean.parseBoolean(QueueAttribute.CONTENT_BASED_DEDUPLICATION.label(definition)),
                Integer.parseInt(QueueAttribute.MAXIMUM_MESSAGE_SIZE.label(definition)),
                Integer.parseInt(QueueAttribute.VISIBILITY_TIMEOUT.label(definition)),
                Integer.parseInt(QueueAttribute.RECEIVE_MESSAGE_WAIT_TIME_SECONDS.label(definition)));
    }

    /** As the engine says it when {@link #ref} is out of date. */
    static RefusedException outdated() {
        return NOT_FOUND.because("the queue has changed");
    }

    /** For an answer that is given without the engine, which would otherwise check the revision. */
    void requireFresh() {
        if (ref.revision() != QueueRef.ANY) {
            throw outdated();
        }
    }

    /** Twenty digits, as AWS's have, so that they also sort as text. */
    static String sequenceNumber(long offset) {
        return Long.toUnsignedString(Long.parseUnsignedLong("10000000000000000000") + offset);
    }
}
