package io.millrace.engine.queue;

import io.millrace.engine.core.Context;
import io.millrace.engine.core.Task;
import io.millrace.engine.view.Count;
import io.millrace.message.Death;
import io.millrace.message.Message;
import io.millrace.store.OffsetSet;
import io.millrace.store.activity.Happening;
import java.util.List;

/** Rids a queue of the messages that have waited too long, and of those beyond its limits. */
record Evictions(Context context, Queue queue, Levels levels) {
    boolean exceedsLimits(long moreMessages, long moreBytes) {
        QueueOptions options = queue.options();
        if (options.maxLength() == QueueOptions.UNLIMITED && options.maxBytes() == QueueOptions.UNLIMITED) {
            return false;
        }
        Stock stock = queue.stock();
        return stock.waiting() + moreMessages > options.maxLength() || stock.bytes() + moreBytes > options.maxBytes();
    }

    /** The oldest goes even if it stands behind another, or one stuck group would push out all the others. */
    void dropOverflow() {
        QueueOptions options = queue.options();
        while (options.overflow().drops() && exceedsLimits(0, 0) && queue.mayGoOn()) {
            Ledger ledger =
                    levels.occupied(options.twoPriorities() || options.overflow() == QueueOptions.Overflow.DROP_LOWEST);
            if (ledger == null) {
                return;
            }
            discard(ledger.evict(ledger.oldest()), Death.Reason.OVERFLOW);
        }
    }

    void expire() {
        for (Ledger ledger : levels.all()) {
            expire(ledger);
        }
    }

    void discard(Taken taken, Death.Reason reason) {
        switch (reason) {
            case REJECTED -> context.witness().saw(Happening.REJECTED, taken.spot(), "", "");
            case EXPIRED -> context.witness().saw(Happening.EXPIRED, taken.spot(), "", "");
            case OVERFLOW -> context.witness().saw(Happening.DROPPED, taken.spot(), "", "the queue was full");
            case DELIVERY_LIMIT -> context.witness().saw(Happening.DROPPED, taken.spot(), "", Returns.TOO_OFTEN);
        }
        queue.meter()
                .add(
                        switch (reason) {
                            case REJECTED -> Count.REJECTED;
                            case EXPIRED -> Count.EXPIRED;
                            case OVERFLOW -> Count.OVERFLOWED;
                            case DELIVERY_LIMIT -> Count.EXHAUSTED;
                        });
        Message message = Failures.withError(taken);
        taken.ledger().release(taken.offset());
        queue.deadLetters().send(message, reason, taken.spot());
    }

    /** Nothing expires before this time. */
    long nextDeadline() {
        long next = Task.NEVER;
        for (Ledger ledger : levels.all()) {
            long heads = Math.min(
                    deadline(ledger, ledger.waitingFrom(0)),
                    deadline(ledger, ledger.lines().firstBehind()));
            next = Math.min(next, Math.min(heads, ledger.earliestOutOfTurnMillis()));
        }
        return next;
    }

    private void expire(Ledger ledger) {
        while (ledger.length() > 0 && context.mayWork()) {
            List<Long> expired = someExpired(ledger);
            if (expired.isEmpty()) {
                return;
            }
            expired.forEach(offset -> discard(ledger.evict(offset), Death.Reason.EXPIRED));
            // The expired head may have been all that kept a consumer waiting.
            queue.runSoon();
        }
    }

    private List<Long> someExpired(Ledger ledger) {
        for (long head : new long[] {ledger.waitingFrom(0), ledger.lines().firstBehind()}) {
            if (deadline(ledger, head) <= context.nowMillis()) {
                return List.of(head);
            }
        }
        return ledger.expiredOutOfTurn(context.nowMillis());
    }

    private long deadline(Ledger ledger, long offset) {
        return offset == OffsetSet.NONE ? Task.NEVER : queue.deadline(ledger.read(offset));
    }
}
