package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.queue.Borrow;
import io.millrace.engine.command.queue.Enqueue;
import io.millrace.engine.command.queue.LoanId;
import io.millrace.engine.command.queue.SettleLoans;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import io.millrace.message.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A message is with one borrower at a time, for exactly as long as its loan, and a group with one borrower, in order. */
final class ModelLoanQueue {
    private static final class Item {
        long id;

        /** Null if the queue keeps no order. */
        Value group;

        /** The end of its delay or loan. */
        long dueMillis;

        boolean isLent;
        int returns;
    }

    private record Sighting(long millis, long offset) {}

    private record Attempt(long millis, List<LoanId> loans) {}

    private final boolean ordered;
    private final Sightings sightings;
    private final TreeMap<Long, Item> items = new TreeMap<>();
    private final Map<Value, Sighting> ids = new HashMap<>();
    private final Map<String, Attempt> attempts = new HashMap<>();
    private final List<LoanId> granted = new ArrayList<>();
    private long now;

    ModelLoanQueue(boolean ordered, Sightings sightings) {
        this.ordered = ordered;
        this.sightings = sightings;
    }

    int size() {
        return items.size();
    }

    List<LoanId> granted() {
        return granted;
    }

    void advanceTo(long millis) {
        now = millis;
        items.values().forEach(this::lapseIfDue);
    }

    void enqueue(Message message, Enqueue.Placement placement) {
        Fields headers = message.envelope().headers();
        Sighting earlier = ids.get(headers.get("x-dedup-id"));
        if (earlier != null && now - earlier.millis() < LoanTraffic.WINDOW_MILLIS) {
            check(
                    placement.fate() == Enqueue.Fate.REPEAT && placement.offset() == earlier.offset(),
                    "a repeat went unnoticed",
                    placement);
            return;
        }
        Item item = new Item();
        item.id = Messages.id(message);
        item.group = ordered ? headers.get("x-group-id") : null;
        item.dueMillis = now + message.envelope().delay().millis();
        check(
                placement.fate() == Enqueue.Fate.STORED && items.put(placement.offset(), item) == null,
                "a message was not stored",
                placement);
        ids.put(headers.get("x-dedup-id"), new Sighting(now, placement.offset()));
    }

    /** @param isAtOnce whether the request did not have to wait */
    void lend(Borrow request, List<LoanId> loans, List<Message> enclosed, boolean isAtOnce) {

        Attempt earlier = attempts.get(request.attempt());
        boolean isRepeat = isAtOnce
                && earlier != null
                && now - earlier.millis() < LoanTraffic.WINDOW_MILLIS
                && earlier.loans().stream().allMatch(this::runs);
        check(!isRepeat || loans.equals(earlier.loans()), "a repeated attempt got other messages", loans, earlier);
        check(
                (isRepeat || loans.size() <= request.maxCount()) && loans.size() == enclosed.size(),
                "a borrower got the wrong number",
                loans);
        Set<Item> taken = new HashSet<>();
        for (int index = 0; index < loans.size(); index++) {
            Item item = items.get(loans.get(index).offset());
            check(
                    item != null && item.id == Messages.id(enclosed.get(index)),
                    "a borrower got a message that is not there",
                    loans);
            check(item.returns == loans.get(index).returns(), "a loan misstates its past", loans, item.returns);
            check(isRepeat || mayGo(item, taken), "a message was lent early, twice or out of order", loans.get(index));
            taken.add(item);
        }
        taken.forEach(item -> lendFor(item, request.loanMillis()));
        granted.addAll(loans);
        if (!request.attempt().isEmpty() && !loans.isEmpty()) {
            attempts.put(request.attempt(), new Attempt(now, loans));
        }
    }

    /** To a session, which settles it at once. */
    void deliver(Effect.Delivery delivery) {
        Item item = items.get(delivery.offset());
        check(item != null && mayGo(item, Set.of()), "a message was delivered early, twice or out of order", delivery);
        items.remove(delivery.offset());
    }

    SettleLoans.Fate settle(SettleLoans.Item request, boolean lenient) {
        Item item = items.get(request.loan().offset());
        if (item == null) {
            return SettleLoans.Fate.GONE;
        }
        boolean finishes = request.leftMillis() == SettleLoans.FINISH;
        boolean isLatest = !item.isLent && item.returns == request.loan().returns() + 1;
        if (!runs(request.loan()) && !(lenient && (finishes || isLatest))) {
            return SettleLoans.Fate.LAPSED;
        }
        if (finishes) {
            items.remove(request.loan().offset());
        } else {
            item.returns = request.loan().returns();
            lendFor(item, request.leftMillis());
        }
        return SettleLoans.Fate.SETTLED;
    }

    void requireNothingToLend() {
        check(
                items.values().stream().noneMatch(item -> mayGo(item, Set.of())),
                "a borrower was left without a message");
    }

    /** @param alongWith what the same borrower has just taken */
    private boolean mayGo(Item item, Set<Item> alongWith) {
        boolean isEarlier = true;
        for (Item other : items.values()) {
            isEarlier &= other != item;
            if (ordered
                    && other.group.equals(item.group)
                    && (other.isLent || (isEarlier && !alongWith.contains(other)))) {
                return false;
            }
        }
        return item.dueMillis <= now && !alongWith.contains(item);
    }

    private boolean runs(LoanId loan) {
        Item item = items.get(loan.offset());
        return item != null && item.isLent && item.returns == loan.returns();
    }

    private void lendFor(Item item, long millis) {
        item.isLent = true;
        item.dueMillis = now + millis;
        lapseIfDue(item);
    }

    private void lapseIfDue(Item item) {
        if (item.isLent && item.dueMillis <= now) {
            item.isLent = false;
            item.returns++;
            sightings.note(Sightings.Event.LAPSED_LOAN);
        }
    }
}
