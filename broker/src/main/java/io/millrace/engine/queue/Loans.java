package io.millrace.engine.queue;

import io.millrace.engine.command.Outcome;
import io.millrace.message.Delay;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages that are out until a time, to a receiver that has no session, as with SQS's visibility time-out. A loan costs no
 * memory, outlasts any connection, and counts as a return when it runs out.
 */
public final class Loans {
    /**
     * Names one loan, so that a late settlement cannot end a later one.
     *
     * @param returns how often the message had been returned before
     */
    public record Ticket(int level, long offset, int returns) {}

    private final Queue queue;

    Loans(Queue queue) {
        this.queue = queue;
    }

    /** Takes up to this many messages, and stops once they weigh this much. Those of one group come as a run, in order. */
    public List<Taken> take(int maxCount, long maxWeight) {
        List<Taken> taken = new ArrayList<>();
        Taken last = null;
        for (long weight = 0;
                taken.size() < maxCount && weight < maxWeight;
                weight += last.entry().message().weight()) {
            Taken behind = last == null ? null : last.ledger().takeBehind(last);
            last = behind != null ? behind : queue.poll();
            if (last == null) {
                break;
            }
            taken.add(last);
        }
        return taken;
    }

    /** Lends a message that was just taken or recalled. With no time at all, it is returned at once. */
    public Ticket lend(Taken taken, long millis) {
        if (millis > 0) {
            taken.ledger().lend(taken, queue.nowMillis() + Math.min(millis, Delay.MAX_MILLIS));
        } else {
            taken.ledger().lend(taken, queue.nowMillis());
            settle(taken.ledger().recall(taken.offset()), Outcome.RETURN);
        }
        return new Ticket(taken.ledger().level(), taken.offset(), taken.deliveryCount());
    }

    /** Ends a loan that still runs. The caller must then settle or lend the message. */
    public @Nullable Taken recall(Ticket ticket) {
        Ledger ledger = queue.level(ticket.level());
        boolean runs = ledger != null
                && ledger.isLent(ticket.offset())
                && ledger.returnsOf(ticket.offset()) == ticket.returns();
        return ledger != null && runs ? ledger.recall(ticket.offset()) : null;
    }

    /** The same for a loan that has run out, if the message waits, or if it is lent again and that may be ended too. */
    public @Nullable Taken recallLate(Ticket ticket, boolean evenIfLentAgain) {
        Ledger ledger = queue.level(ticket.level());
        long offset = ticket.offset();
        if (ledger == null || ticket.returns() < 0 || ledger.returnsOf(offset) <= ticket.returns()) {
            return null;
        }
        if (ledger.isWaiting(offset)) {
            return ledger.take(offset, ledger.read(offset));
        }
        return evenIfLentAgain && ledger.isLent(offset) ? ledger.recall(offset) : null;
    }

    public void settle(Taken taken, Outcome outcome) {
        if (outcome == Outcome.ACCEPT) {
            taken.ledger().release(taken.offset());
        } else {
            queue.takeBack(taken, outcome);
        }
    }
}
