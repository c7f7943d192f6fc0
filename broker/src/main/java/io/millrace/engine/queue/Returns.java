package io.millrace.engine.queue;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Context;
import io.millrace.engine.view.Count;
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
        takeBack(taken, outcome, false);
    }

    /** @param countsAnyway whether or not its queue counts returns */
    void takeBack(Taken taken, Outcome outcome, boolean countsAnyway) {
        Retries retries = queue.options().retries();
        boolean counts = countsAnyway || retries.counted() || taken.firstLentMillis() != 0 || taken.deliveryCount() > 0;
        // A stream's consumer gets nothing twice, however it gives it back.
        boolean isUntried = outcome == Outcome.RELEASE && queue.declaration().access() != DeclareQueue.Access.TAP;
        int returns = counts && !isUntried ? Retries.oneMore(taken.deliveryCount()) : taken.deliveryCount();
        Retries.Fate fate = isUntried ? Retries.Fate.AGAIN : Retries.fate(outcome, returns, retries.limit());
        long now = context.nowMillis();
        queue.runSoon();
        if (fate != Retries.Fate.REJECTED) {
            String why = outcome == Outcome.RESTORE ? "its receiver's node stopped" : "";
            context.witness().saw(Happening.RETURNED, taken.spot(), "", why);
        }
        if (fate == Retries.Fate.REJECTED) {
            queue.evictions().discard(taken, Death.Reason.REJECTED);
        } else if (fate == Retries.Fate.POISON) {
            giveUpOn(taken, returns, retries.poison());
        } else if (queue.deadline(taken.entry()) <= now) {
            queue.evictions().discard(taken, Death.Reason.EXPIRED);
        } else {
            context.spendWork(1);
            queue.meter().onReturn(now);
            taken.ledger()
                    .putBack(taken, returns, outcome == Outcome.RETURN ? now + retries.backOffMillis(returns) : 0);
        }
    }

    private void giveUpOn(Taken taken, int returns, Retries.Poison action) {
        switch (action) {
            case DEAD_LETTER -> queue.evictions().discard(taken, Death.Reason.DELIVERY_LIMIT);
            case DROP -> {
                queue.meter().add(Count.EXHAUSTED);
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
