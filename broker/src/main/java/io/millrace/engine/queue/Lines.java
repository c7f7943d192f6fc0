package io.millrace.engine.queue;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.Digest;
import io.millrace.store.Entry;
import io.millrace.store.Log;
import io.millrace.store.OffsetSet;
import org.jspecify.annotations.Nullable;

/** Keeps the order within each group of a ledger's messages: only the first may go, and the rest stand in line behind it. */
record Lines(Queue queue, Ledger ledger, Log log) {
    /** Returns whether a new message is the first of its group, or has none. */
    boolean join(long offset, Entry entry) {
        Digest group = groupOf(entry);
        boolean isFirst = group == null || groups().join(group, offset);
        if (!isFirst) {
            onBehind(entry);
        }
        return isFirst;
    }

    /** The same for one that has come back. If another is first now, that one may go from this time on. */
    boolean comeBack(Taken taken, long dueMillis) {
        Digest group = groupOf(taken.entry());
        long first = group == null ? taken.offset() : groups().comeBack(group, taken.offset());
        if (first != taken.offset()) {
            onBehind(taken.entry());
            letIn(first, dueMillis);
        }
        return first == taken.offset();
    }

    /** Releases a message from the log, and lets in the next of its group. */
    void release(long offset) {
        Digest group = ledger.parking() == null || !queue.options().orderedGroups() ? null : groupOf(log.read(offset));
        log.release(offset);
        if (group != null) {
            letIn(groups().leave(group, offset), 0);
        }
    }

    /** The offset of the first message that stands behind another, or {@link OffsetSet#NONE}. */
    long firstBehind() {
        Parking parking = ledger.parking();
        return parking == null ? OffsetSet.NONE : parking.groups.behind().first();
    }

    /** Takes the {@link #firstBehind}. */
    Taken takeFirstBehind(long offset, Entry entry) {
        return takeNextOf(requireNonNull(groupOf(entry)), offset, entry);
    }

    /** Takes a message out of its line, wherever it stands behind the first. */
    void stepOut(long offset, Entry entry) {
        groups().stepOut(requireNonNull(groupOf(entry)), offset);
        ledger.parkingToChange().behindBytes -= entry.message().body().size();
    }

    /** Takes the message that stands behind a taken one in its group, if that could go now. */
    @Nullable
    Taken takeBehind(Taken ahead) {
        Digest group = groupOf(ahead.entry());
        long offset = group == null ? Groups.NONE : groups().peek(group);
        if (group == null || offset == Groups.NONE) {
            return null;
        }
        Entry entry = log.read(offset);
        if (ledger.dueMillis(entry) > queue.nowMillis() || queue.deadline(entry) < queue.nowMillis()) {
            return null;
        }
        return takeNextOf(group, offset, entry);
    }

    /** Those behind another that the queue's own delay still holds. They are the newest, so bisection finds the first. */
    long delayedBehind() {
        Parking parking = ledger.parking();
        if (parking == null || queue.options().defaultDelayMillis() == 0) {
            return 0;
        }
        OffsetSet behind = parking.groups.behind();
        long low = 0;
        for (long high = behind.end(); low < high; ) {
            long middle = (low + high) >>> 1;
            long offset = behind.ceiling(middle);
            if (offset == OffsetSet.NONE || ledger.dueMillis(log.read(offset)) > queue.nowMillis()) {
                high = middle;
            } else {
                low = offset + 1;
            }
        }
        return behind.count(low, behind.end());
    }

    /** After a purge, a group whose message is still out must not go to a second consumer. */
    void readmitLeased() {
        for (long offset = log.wantedFrom(0); offset != OffsetSet.NONE; offset = log.wantedFrom(offset + 1)) {
            Digest group = groupOf(log.read(offset));
            if (group != null) {
                groups().readmit(group, offset);
            }
        }
    }

    private Taken takeNextOf(Digest group, long offset, Entry entry) {
        groups().admitNext(group);
        ledger.parkingToChange().behindBytes -= entry.message().body().size();
        return ledger.taken(offset, entry);
    }

    private void onBehind(Entry entry) {
        ledger.parkingToChange().behindBytes += entry.message().body().size();
        queue.wakeBy(queue.deadline(entry));
    }

    /** Places a message that no longer stands behind another, if there is one. */
    private void letIn(long offset, long notBeforeMillis) {
        if (offset != Groups.NONE) {
            Entry entry = log.read(offset);
            ledger.parkingToChange().behindBytes -= entry.message().body().size();
            ledger.place(offset, entry, Math.max(notBeforeMillis, ledger.dueMillis(entry)));
        }
    }

    private @Nullable Digest groupOf(Entry entry) {
        boolean isOrdered = queue.options().orderedGroups() && ledger.level() != DeadLetters.LEVEL;
        byte[] group = isOrdered ? entry.message().envelope().sent().group() : null;
        return group == null ? null : Digest.of(group);
    }

    private Groups groups() {
        return ledger.parkingToChange().groups;
    }
}
