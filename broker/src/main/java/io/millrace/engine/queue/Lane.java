package io.millrace.engine.queue;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.view.QueueContents;
import io.millrace.store.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows one ledger to those who browse or repair it. */
record Lane(Ledger ledger, Log log) implements QueueContents.Lane {
    /** Bounds the time that one look keeps the engine from its batches. */
    private static final int MAX_STEPS = 8_192;

    @Override
    public int number() {
        return ledger.level();
    }

    @Override
    public long end() {
        return log.end();
    }

    @Override
    public long deadLetterEnd() {
        return ledger.deadLetterEnd();
    }

    @Override
    public long count(Set<MessageState> states, long from, long to) {
        long all = from < to ? log.count(from, to) : 0;
        if (all == 0 || isForDeadLetters()) {
            return states.contains(MessageState.KEPT) ? all : 0;
        }
        Parking parking = ledger.parking();
        long ready = ledger.countWaiting(from, to)
                + (parking == null ? 0 : parking.groups.behind().count(from, to));
        long delayed = parking == null ? 0 : parking.held.offsets().count(from, to) - parking.lent.count(from, to);
        return (states.contains(MessageState.READY) ? ready : 0)
                + (states.contains(MessageState.DELAYED) ? delayed : 0)
                + (states.contains(MessageState.IN_FLIGHT) ? all - ready - delayed : 0);
    }

    @Override
    public QueueContents.Handful pick(Set<MessageState> states, long from, long to, int maxCount) {
        List<QueueContents.Standing> standings = new ArrayList<>();
        List<Long> offsets = new ArrayList<>();
        long left = count(states, from, to);
        long next = from;
        for (int step = 0; left > 0 && step < MAX_STEPS && offsets.size() < maxCount; step++) {
            long offset = log.wantedFrom(next);
            MessageState state = requireNonNull(stateOf(offset));
            if (states.contains(state)) {
                offsets.add(offset);
                standings.add(new QueueContents.Standing(
                        state,
                        Math.max(0, ledger.returnsOf(offset)),
                        ledger.holds().imposedDueMillis(offset),
                        ledger.errorOf(offset)));
                left--;
            }
            next = offset + 1;
        }
        return new QueueContents.Handful(standings, log.pick(offsets, left == 0 ? to : next));
    }

    /** Null for a message that is gone. */
    @Nullable
    MessageState stateOf(long offset) {
        if (offset < 0 || log.wantedFrom(offset) != offset) {
            return null;
        }
        if (isForDeadLetters()) {
            return MessageState.KEPT;
        }
        Parking parking = ledger.parking();
        if (ledger.isWaiting(offset)
                || (parking != null && parking.groups.behind().contains(offset))) {
            return MessageState.READY;
        }
        return ledger.holds().isDelayed(offset) ? MessageState.DELAYED : MessageState.IN_FLIGHT;
    }

    private boolean isForDeadLetters() {
        return ledger.level() == DeadLetters.LEVEL;
    }
}
