package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.IN_EXCLUSIVE_USE;
import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.queue.Borrow;
import io.millrace.engine.command.queue.LoanId;
import io.millrace.engine.command.queue.SettleLoans;
import io.millrace.engine.view.Count;
import io.millrace.message.Delay;
import java.util.ArrayList;
import java.util.List;

/**
 * Messages that are out until a time, to a receiver that has no session, as with SQS's visibility time-out. A loan costs no
 * memory, outlasts any connection, and counts as a return when it runs out.
 */
public final class Loans {
    private final Queue queue;

    Loans(Queue queue) {
        this.queue = queue;
    }

    /** Takes what a request can have now. The caller must then {@link #lend} it. */
    public List<Taken> take(Borrow request) {
        queue.audience().requireOpenTo(false);
        if (queue.options().singleActiveConsumer()) {
            throw IN_EXCLUSIVE_USE.because(queue.describe() + " has x-single-active-consumer, which needs a session");
        }
        queue.markUsed();
        List<Taken> again = recallAttempt(request.attempt());
        if (!again.isEmpty()) {
            return again;
        }
        Taken first = queue.poll();
        return first == null ? List.of() : takeFrom(first, request);
    }

    /** The same after a first message. Those of one group come as a run, in order. */
    public List<Taken> takeFrom(Taken first, Borrow request) {
        List<Taken> taken = new ArrayList<>();
        long weight = 0;
        for (Taken next = first; next != null; ) {
            taken.add(next);
            weight += next.entry().message().weight();
            if (taken.size() >= request.maxCount() || weight >= request.maxWeight()) {
                break;
            }
            Taken behind = next.ledger().lines().takeBehind(next);
            next = behind != null ? behind : queue.poll();
        }
        return taken;
    }

    public Borrow.Result lend(List<Taken> messages, Borrow request) {
        List<Borrow.Loan> loans = new ArrayList<>(messages.size());
        for (Taken taken : messages) {
            LoanId id = new LoanId(taken.ledger().level(), taken.offset(), taken.deliveryCount());
            long firstMillis = taken.firstLentMillis() == 0 ? queue.nowMillis() : taken.firstLentMillis();
            loans.add(new Borrow.Loan(id, taken.entry().timeMillis(), firstMillis));
            queue.meter().onDelivery(false, false, taken.redelivered());
            if (!taken.redelivered()) {
                queue.meter().addWait(queue.nowMillis(), queue.nowMillis() - taken.readyMillis());
            }
            lend(taken, request.loanMillis());
        }
        if (loans.isEmpty()) {
            queue.meter().add(Count.GOT_EMPTY);
        }
        if (!request.attempt().isEmpty() && !loans.isEmpty()) {
            byte[] memo = new Encoder()
                    .list(loans, (loan, out) -> loan.id().write(out))
                    .toArray();
            queue.deduplication().remember(Repeats.ofAttempt(request.attempt()), memo);
        }
        return new Borrow.Result(loans);
    }

    public SettleLoans.Result settle(SettleLoans request) {
        List<SettleLoans.Fate> fates = new ArrayList<>(request.items().size());
        for (SettleLoans.Item item : request.items()) {
            fates.add(settle(item.loan(), item.leftMillis(), request.lenient()));
        }
        return new SettleLoans.Result(fates);
    }

    private SettleLoans.Fate settle(LoanId loan, long leftMillis, boolean lenient) {
        Ledger ledger = queue.level(loan.level());
        int returns = ledger == null ? -1 : ledger.returnsOf(loan.offset());
        if (ledger == null || returns < 0 || returns < loan.returns()) {
            return SettleLoans.Fate.GONE;
        }
        boolean finishes = leftMillis == SettleLoans.FINISH;
        long offset = loan.offset();
        Taken taken;
        if (ledger.holds().isLent(offset) && (returns == loan.returns() || (lenient && finishes))) {
            taken = ledger.holds().recall(offset);
        } else if (ledger.isWaiting(offset) && lenient && (finishes || returns - 1 == loan.returns())) {
            // The loan goes on as if it had never run out.
            Taken late = ledger.take(offset, ledger.read(offset));
            taken = new Taken(ledger, offset, true, loan.returns(), late.firstLentMillis(), late.entry());
        } else {
            return SettleLoans.Fate.LAPSED;
        }
        if (finishes) {
            queue.meter().add(Count.ACKED);
            // Only the start of its first loan is known.
            if (taken.deliveryCount() == 0 && taken.firstLentMillis() != 0) {
                queue.meter().addService(queue.nowMillis(), queue.nowMillis() - taken.firstLentMillis());
            }
            ledger.accept(offset);
        } else {
            lend(taken, leftMillis);
        }
        return SettleLoans.Fate.SETTLED;
    }

    /** With no time at all, the message is returned at once. */
    void lend(Taken taken, long millis) {
        if (millis > 0) {
            taken.ledger().holds().lend(taken, queue.nowMillis() + Math.min(millis, Delay.MAX_MILLIS));
        } else {
            taken.ledger().holds().lend(taken, queue.nowMillis());
            queue.returns().takeBack(taken.ledger().holds().recall(taken.offset()), Outcome.RETURN);
        }
    }

    /** Takes back all the messages of an earlier attempt, or none. */
    private List<Taken> recallAttempt(String attempt) {
        byte[] memo = attempt.isEmpty() ? null : queue.deduplication().recall(Repeats.ofAttempt(attempt));
        if (memo == null) {
            return List.of();
        }
        List<LoanId> loans = new Decoder(memo).list(LoanId::read);
        if (!loans.stream().allMatch(this::runs)) {
            return List.of();
        }
        return loans.stream()
                .map(loan -> requireNonNull(queue.level(loan.level())).holds().recall(loan.offset()))
                .toList();
    }

    private boolean runs(LoanId loan) {
        Ledger ledger = queue.level(loan.level());
        return ledger != null
                && ledger.holds().isLent(loan.offset())
                && ledger.returnsOf(loan.offset()) == loan.returns();
    }
}
