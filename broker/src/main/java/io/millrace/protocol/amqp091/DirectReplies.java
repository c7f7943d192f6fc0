package io.millrace.protocol.amqp091;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.message.Fields;
import org.jspecify.annotations.Nullable;

/** RabbitMQ's direct reply-to on one channel. The pseudo-queue stands for a real one that lives as long as its consumer. */
final class DirectReplies {
    static final String PSEUDO_QUEUE = "amq.rabbitmq.reply-to";
    static final String PREFIX = DeclareQueue.REPLIES_PREFIX;

    private @Nullable String consumerTag;
    private String queue = "";

    /** Returns the declaration of the queue that the consumer is to read. */
    DeclareQueue start(String tag, boolean noAck) {
        if (!noAck) {
            throw PRECONDITION_FAILED.because("reply consumer cannot acknowledge");
        }
        if (consumerTag != null) {
            throw PRECONDITION_FAILED.because("reply consumer already set");
        }
        consumerTag = tag;
        queue = Names.unique(PREFIX);
        return new DeclareQueue(queue, DeclareQueue.Access.REPLIES, false, true, Fields.EMPTY);
    }

    void stop(String tag) {
        if (tag.equals(consumerTag)) {
            consumerTag = null;
        }
    }

    /** The name to put in place of the pseudo-queue's in a request. */
    String address() {
        if (consumerTag == null) {
            throw PRECONDITION_FAILED.because("fast reply consumer does not exist");
        }
        return queue;
    }
}
