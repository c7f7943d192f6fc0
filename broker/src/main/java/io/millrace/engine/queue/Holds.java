package io.millrace.engine.queue;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Task;
import io.millrace.store.Entry;

/** A ledger's messages that are held until a time: delayed, backing off, or lent. */
record Holds(Ledger ledger, Histories histories) {
    /** A loan that has run out is read from wherever it lies. */
    private static final int RECALL_WORK = 4;

    /** Lets a message wait only from this time on. */
    void delay(long offset, Entry entry, long dueMillis) {
        hold(offset, dueMillis, Brief.encode(entry, dueMillis));
    }

    /** Leaves a taken message with its receiver until this time, and takes it back then. */
    void lend(Taken taken, long dueMillis) {
        Parking parking = ledger.parkingToChange();
        long firstMillis = taken.firstLentMillis() == 0 ? ledger.queue().nowMillis() : taken.firstLentMillis();
        histories.add(taken.offset(), new Histories.History(taken.deliveryCount(), firstMillis, dueMillis));
        parking.lent.add(taken.offset());
        hold(taken.offset(), dueMillis, TimeIndex.NO_VALUE);
    }

    boolean isLent(long offset) {
        Parking parking = ledger.parking();
        return parking != null && parking.lent.contains(offset);
    }

    /** Ends a loan, which leaves the message taken. */
    Taken recall(long offset) {
        Parking parking = ledger.parkingToChange();
        parking.lent.remove(offset);
        parking.held.remove(requireNonNull(histories.find(offset)).dueMillis(), offset);
        return ledger.taken(offset, ledger.read(offset));
    }

    long earliestMillis() {
        Parking parking = ledger.parking();
        return parking == null ? Task.NEVER : parking.held.earliestMillis();
    }

    /** Ends the delays and loans whose time has come, as far as the batch has time for. */
    void endThoseDue(Context context) {
        while (earliestMillis() <= context.nowMillis() && context.mayWork()) {
            TimeIndex held = ledger.parkingToChange().held;
            for (TimeIndex.Due due : held.due(context.nowMillis())) {
                if (isLent(due.offset())) {
                    context.spendWork(RECALL_WORK);
                    ledger.queue().returns().takeBack(recall(due.offset()), Outcome.RETURN);
                } else {
                    context.spendWork(1);
                    held.remove(due.millis(), due.offset());
                    Brief brief = Brief.decode(due.value(), due.millis());
                    ledger.letWait(due.offset(), brief.bodyBytes(), brief.readyMillis(), brief.ownDeadline());
                }
            }
        }
    }

    private void hold(long offset, long dueMillis, byte[] row) {
        ledger.parkingToChange().held.add(dueMillis, offset, row);
        ledger.queue().wakeBy(dueMillis);
    }
}
