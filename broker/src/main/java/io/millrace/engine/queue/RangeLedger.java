package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Task;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A ledger over a log that it neither owns nor reads. It knows only offsets: a cursor, and behind that the runs which are on
 * a lease or have come back from one. Each range runs from one offset, inclusive, to another, exclusive. Its owner saves it.
 */
public final class RangeLedger {
    /** The client is named by the id of its object. */
    public record Lease(String holder, long client, long dueMillis) {}

    /** Offsets with one history. They have no lease while they wait. */
    public record Run(
            long from, long to, int returns, @Nullable Lease lease) {
        public long size() {
            return to - from;
        }

        /** The part within a range that overlaps it. */
        public Run within(long low, long high) {
            return new Run(Math.max(from, low), Math.min(to, high), returns, lease);
        }

        private boolean continues(Run before) {
            return before.to == from && before.returns == returns && Objects.equals(before.lease, lease);
        }
    }

    /** By their first offsets. */
    private final NavigableMap<Long, Run> runs = new TreeMap<>();

    /** No offset from here on has been out. */
    private long cursor;

    private long unsettled;

    public RangeLedger(long start) {
        this.cursor = start;
    }

    public static RangeLedger read(Decoder in) {
        RangeLedger ledger = new RangeLedger(in.number());
        for (int left = in.count(); left > 0; left--) {
            ledger.put(new Run(
                    in.number(),
                    in.number(),
                    in.count(),
                    in.flag() ? new Lease(in.text(), in.number(), in.number()) : null));
        }
        return ledger;
    }

    public void write(Encoder out) {
        out.number(cursor).list(runs.values(), (run, to) -> {
            Lease lease = run.lease();
            to.number(run.from()).number(run.to()).number(run.returns()).flag(lease != null);
            if (lease != null) {
                to.text(lease.holder()).number(lease.client()).number(lease.dueMillis());
            }
        });
    }

    /** All behind the cursor that is not settled, in order. */
    public Collection<Run> runs() {
        return Collections.unmodifiableCollection(runs.values());
    }

    /** The first offset from this one on that is not settled. */
    public long firstFrom(long offset) {
        return overlapping(offset, Long.MAX_VALUE).stream()
                .mapToLong(run -> Math.max(run.from(), offset))
                .findFirst()
                .orElse(Math.max(cursor, offset));
    }

    /** How many offsets of a log with these bounds are not settled. */
    public long backlog(long start, long end) {
        return unsettledFrom(start) + Math.max(0, end - Math.max(cursor, start));
    }

    /** How many more offsets may pass the cursor before this many are out or have come back. */
    public long room(long start, long limit) {
        return Math.max(0, limit - unsettledFrom(start));
    }

    /** What waits within a range, in order: those that have come back, and then up to this many new ones. */
    public List<Run> waiting(long from, long to, long maxNew) {
        List<Run> found = new ArrayList<>();
        for (Run run : overlapping(from, to)) {
            if (run.lease() == null) {
                found.add(run.within(from, to));
            }
        }
        long next = Math.max(cursor, from);
        if (next < to && maxNew > 0) {
            found.add(new Run(next, next + Math.min(to - next, maxNew), 0, null));
        }
        return found;
    }

    /** Whether going on from this offset would leave out one that has never been out. */
    public boolean isAhead(long offset) {
        return offset > cursor;
    }

    /** Takes a run that {@link #waiting} gave, and that is not ahead. */
    public void lend(Run run, Lease lease) {
        drop(run.from(), run.to());
        put(new Run(run.from(), run.to(), run.returns(), lease));
    }

    /** Is done with a range, whatever its state. It must not be ahead. */
    public void drop(long from, long to) {
        cut(from, to);
        cursor = Math.max(cursor, to);
    }

    public boolean isHeldBy(String holder, long from, long to) {
        long next = from;
        for (Run run : overlapping(from, to)) {
            Lease lease = run.lease();
            if (run.from() > next || lease == null || !lease.holder().equals(holder)) {
                return false;
            }
            next = run.to();
        }
        return next >= to;
    }

    /** Gives a range that is held another lease. */
    public void renew(long from, long to, Lease lease) {
        cut(from, to).forEach(run -> put(new Run(run.from(), run.to(), run.returns(), lease)));
    }

    /** Ends the leases on a range that is held. There is no place for dead letters, so they are dropped. */
    public void settle(long from, long to, Outcome outcome, long returnLimit) {
        for (Run run : cut(from, to)) {
            int returns = Retries.oneMore(run.returns());
            if (Retries.fate(outcome, returns, returnLimit) == Retries.Fate.AGAIN) {
                put(new Run(run.from(), run.to(), returns, null));
            }
        }
    }

    public List<Run> leased(Predicate<Lease> which) {
        return runs.values().stream()
                .filter(run -> run.lease() != null && which.test(run.lease()))
                .toList();
    }

    /** When the first lease runs out, or {@link Task#NEVER}. */
    public long earliestDueMillis() {
        return runs.values().stream()
                .mapToLong(run -> run.lease() == null ? Task.NEVER : run.lease().dueMillis())
                .min()
                .orElse(Task.NEVER);
    }

    private long unsettledFrom(long offset) {
        return unsettled
                - overlapping(0, offset).stream()
                        .mapToLong(run -> run.within(0, offset).size())
                        .sum();
    }

    private Collection<Run> overlapping(long from, long to) {
        if (from >= to) {
            return List.of();
        }
        Map.Entry<Long, Run> before = runs.lowerEntry(from);
        return runs.subMap(before != null && before.getValue().to() > from ? before.getKey() : from, to)
                .values();
    }

    /** Removes a range, and returns the runs that were in it. */
    private List<Run> cut(long from, long to) {
        List<Run> removed = new ArrayList<>();
        for (Run run : List.copyOf(overlapping(from, to))) {
            runs.remove(run.from());
            if (run.from() < from) {
                runs.put(run.from(), run.within(0, from));
            }
            if (run.to() > to) {
                runs.put(to, run.within(to, Long.MAX_VALUE));
            }
            Run part = run.within(from, to);
            unsettled -= part.size();
            removed.add(part);
        }
        return removed;
    }

    /** Neighbours that are alike always become one run, so a ledger that was read back has the same runs. */
    private void put(Run run) {
        long from = run.from();
        long to = run.to();
        Map.Entry<Long, Run> before = runs.lowerEntry(from);
        if (before != null && run.continues(before.getValue())) {
            from = before.getKey();
        }
        Run after = runs.get(to);
        if (after != null && after.continues(run)) {
            runs.remove(to);
            to = after.to();
        }
        runs.put(from, new Run(from, to, run.returns(), run.lease()));
        unsettled += run.size();
    }
}
