package io.millrace.engine.queue;

import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Context;
import io.millrace.message.Death;
import io.millrace.store.activity.Happening;

/** Decides what becomes of the messages that come back to a queue: another try, now or later, or the end. */
final class Returns {
    static final String TOO_OFTEN = "it reached the delivery limit";

    private final Context context;
    private final Queue queue;

    /** Messages whose leases have ended, and that are not yet back in their places. Newer ones wait for them. */
    private int underWay;

    Returns(Context context, Queue queue) {
        this.context = context;
        this.queue = queue;
    }

    int underWay() {
        return underWay;
    }

    void countUnderWay(int change) {
        underWay += change;
    }

    /** Ends a lease or a loan in any way but acceptance. */
    void takeBack(Taken taken, Outcome outcome) {
        Retries retries = queue.options().retries();
        boolean counts = retries.counted() || taken.firstLentMillis() != 0;
        int returns = counts ? Retries.oneMore(taken.deliveryCount()) : 0;
        Retries.Fate fate = Retries.fate(outcome, returns, retries.limit());
        long now = context.nowMillis();
        queue.runSoon();
        if (fate != Retries.Fate.REJECTED) {
            String why = outcome == Outcome.RESTORE ? "its receiver's node stopped" : "";
            context.witness().saw(Happening.RETURNED, taken.spot(), "", why);
        }
        if (fate == Retries.Fate.REJECTED) {
            queue.discard(taken, Death.Reason.REJECTED);
        } else if (fate == Retries.Fate.POISON) {
            giveUpOn(taken, returns, retries.poison());
        } else if (queue.deadline(taken.entry()) <= now) {
            queue.discard(taken, Death.Reason.EXPIRED);
        } else {
            context.spendWork(1);
            taken.ledger()
                    .putBack(taken, returns, outcome == Outcome.RETURN ? now + retries.backOffMillis(returns) : 0);
        }
    }

    private void giveUpOn(Taken taken, int returns, Retries.Poison action) {
        switch (action) {
            case DEAD_LETTER -> queue.discard(taken, Death.Reason.DELIVERY_LIMIT);
            case DROP -> {
                context.witness().saw(Happening.DROPPED, taken.spot(), "", TOO_OFTEN);
                context.spendWork(1);
                taken.ledger().release(taken.offset());
            }
            case PAUSE -> {
                context.spendWork(1);
                taken.ledger().putBack(taken, returns, 0);
                queue.setPaused(true);
            }
        }
    }
}
