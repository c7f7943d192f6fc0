package io.millrace.engine.queue;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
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
        if (dueMillis != Brief.readyMillis(entry)) {
            ledger.parkingToChange()
                    .imposed
                    .put(offset, new Encoder(10).number(dueMillis).toArray());
        }
    }

    boolean isDelayed(long offset) {
        Parking parking = ledger.parking();
        return parking != null && parking.held.offsets().contains(offset) && !parking.lent.contains(offset);
    }

    /** When its loan ends, or a delay that the message did not ask for; else 0. */
    long imposedDueMillis(long offset) {
        if (isLent(offset)) {
            return requireNonNull(histories.find(offset)).dueMillis();
        }
        Parking parking = ledger.parking();
        byte[] row = parking == null ? null : parking.imposed.get(offset);
        return row == null ? 0 : new Decoder(row).number();
    }

    long dueMillis(long offset, Entry entry) {
        long imposed = imposedDueMillis(offset);
        return imposed != 0 ? imposed : Brief.readyMillis(entry);
    }

    /** Ends a delay early. The caller must place the message, or take it. */
    void lift(long offset, Entry entry) {
        Parking parking = ledger.parkingToChange();
        parking.held.remove(dueMillis(offset, entry), offset);
        parking.imposed.remove(offset);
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
                    ledger.parkingToChange().imposed.remove(due.offset());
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
