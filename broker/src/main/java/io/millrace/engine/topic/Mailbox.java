package io.millrace.engine.topic;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.queue.Queue;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import org.jspecify.annotations.Nullable;

/** A queue that a front end works off, on one node at a time. It is made when it is needed. */
final class Mailbox {

    /** The limit is there to have returns counted. Whoever works the queue off gives up long before. */
    private static final Fields ARGUMENTS = Fields.EMPTY
            .with("x-single-active-consumer", Value.of(true))
            .with("x-delivery-limit", Value.of((long) Integer.MAX_VALUE));

    private final Topics topics;
    private final String name;
    private final Fields arguments;

    Mailbox(Topics topics, long ownerId, boolean ordersGroups) {
        this.topics = topics;
        this.name = VirtualHost.MAILBOX_PREFIX + ownerId;
        this.arguments = ordersGroups ? ARGUMENTS.with("x-ordered-groups", Value.of(true)) : ARGUMENTS;
    }

    @Nullable
    Queue find() {
        return topics.host().findShared(name);
    }

    Queue open() {
        Queue queue = find();
        if (queue != null) {
            return queue;
        }
        topics.onNewMailbox();
        return topics.host()
                .maker()
                .declare(new DeclareQueue(name, DeclareQueue.Access.SHARED, true, false, arguments), 0);
    }

    void delete() {
        Queue queue = find();
        if (queue != null) {
            queue.delete();
        }
    }
}
