package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.IN_EXCLUSIVE_USE;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.core.Context;
import io.millrace.message.selector.Selector;
import org.jspecify.annotations.Nullable;

/** The terms on which consumers join a queue, hold its messages and leave it. */
public record Audience(Context context, Queue queue, Subscribers subscribers) {
    public int size() {
        return subscribers.size();
    }

    public void requireOpenTo(boolean exclusiveConsumer) {
        if (subscribers.hasExclusive()
                || (exclusiveConsumer && (size() > 0 || queue.options().singleActiveConsumer()))) {
            throw IN_EXCLUSIVE_USE.because(queue.describe() + " in exclusive use");
        }
    }

    public Selection select(Selector selector, boolean sole) {
        return subscribers.select(context, queue, selector, sole);
    }

    public void add(Subscriber subscriber) {
        subscribers.add(subscriber);
    }

    /**
     * Removes a consumer, and with the last one an auto-delete queue.
     *
     * @param lostByBroker its node failed or stopped, which must not take a durable queue's messages along
     */
    public void remove(Subscriber subscriber, boolean lostByBroker) {
        subscribers.remove(subscriber);
        DeclareQueue declaration = queue.declaration();
        boolean wasLast = !subscriber.isPassing() && subscribers.areAllPassing();
        if (wasLast && declaration.autoDelete() && !(lostByBroker && declaration.durable())) {
            queue.delete();
        } else {
            queue.markUsed();
            queue.runSoon();
        }
    }

    /** A consumer may have room now. */
    public void resume(Subscriber subscriber) {
        subscribers.resume(subscriber);
        queue.runSoon();
    }

    /** The one consumer that the queue serves, if it serves one at a time. */
    public @Nullable Subscriber singleActive() {
        return queue.options().singleActiveConsumer() ? subscribers.foremost() : null;
    }

    /** How long a delivery may stay unsettled; 0 for ever. */
    public long leaseTimeoutMillis() {
        long own = ownLeaseTimeoutMillis();
        return own > 0 ? own : context.progress().leaseTimeoutMillis();
    }

    /** The same, without the broker's setting. */
    public long ownLeaseTimeoutMillis() {
        return queue.options().leaseTimeoutMillis();
    }
}
