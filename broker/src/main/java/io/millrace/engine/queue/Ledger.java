package io.millrace.engine.queue;

import static io.millrace.engine.queue.Brief.ownDeadline;
import static io.millrace.engine.queue.Brief.readyMillis;
import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Digest;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.store.Entry;
import io.millrace.store.Invariant;
import io.millrace.store.Log;
import io.millrace.store.OffsetSet;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import io.millrace.store.activity.Happening;
import io.millrace.store.activity.Place;
import io.millrace.store.activity.Spot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue's progress through one log. Each message that the log keeps is in one of four states: it waits, it stands behind
 * another of its group, it is held until a time, or it is taken.
 */
public final class Ledger extends Persistent {
    /** A loan that has run out is read from wherever it lies. */
    private static final int RECALL_WORK = 4;

    private final Queue queue;
    private final int level;
    private final Log log;
    private final OffsetSet waiting;
    private final Histories histories = new Histories(store().table(), id());

    /**
     * The waiting messages that expire before one that stands ahead of them. The others reach the head by the time they are
     * due, so a queue whose messages all have one TTL stores nothing here.
     */
    private final TimeIndex expiries = new TimeIndex(store().table(), Stored.EXPIRY_ROW, id());

    private @Nullable Parking parking;
    private @Nullable Place place;
    private long waitingBytes;

    /** The latest time at which a message in the log expires by its own TTL. */
    private long latestDeadline;

    /** Its deliveries since a lower level last had one, up to its share. */
    private int streak;

    Ledger(Store store, Queue queue, int level) {
        super(store);
        this.queue = queue;
        this.level = level;
        this.log = new Log(store);
        this.waiting = new OffsetSet();
    }

    Ledger(Store store, Saved saved, Restored restored) {
        super(store, saved);
        Decoder in = saved.state();
        this.queue = restored.get(Queue.class, in.number());
        this.level = in.count();
        this.log = restored.get(Log.class, in.number());
        this.waitingBytes = in.number();
        this.latestDeadline = in.number();
        this.streak = in.count();
        this.waiting = OffsetSet.read(in);
        histories.read(in);
        expiries.read(in);
        if (in.flag()) {
            parking().read(in);
        }
    }

    /** Ends a session's lease on one of its messages. */
    public void settle(long offset, int deliveryCount, Outcome outcome, boolean countsAnyway) {
        if (isDeleted()) {
            return;
        }
        if (outcome == Outcome.ACCEPT) {
            accept(offset);
        } else {
            queue.returns()
                    .takeBack(new Taken(this, offset, true, deliveryCount, 0, log.read(offset)), outcome, countsAnyway);
        }
    }

    /** Ends a lease as a return, after which the message waits this long, whatever its queue's back-off. */
    public void postpone(long offset, int deliveryCount, long millis) {
        if (!isDeleted()) {
            queue.loans().lend(new Taken(this, offset, true, deliveryCount, 0, log.read(offset)), millis);
        }
    }

    /** Notes that a leased message is due to come back in a later batch, or that it no longer is. */
    public void countReturning(int change) {
        queue.returns().countUnderWay(change);
    }

    public int level() {
        return level;
    }

    public Spot spot(long offset) {
        if (place == null) {
            place = new Place(log.id(), queue.host().name(), queue.name(), Place.QUEUE);
        }
        return new Spot(place, offset);
    }

    Queue queue() {
        return queue;
    }

    /** The messages that could go now. */
    long size() {
        return waiting.size();
    }

    /** The same, with those that stand behind them in their groups. */
    long length() {
        return size() + (parking == null ? 0 : parking.groups.behind().size());
    }

    /** Of those in its length. */
    long bytes() {
        return waitingBytes + (parking == null ? 0 : parking.behindBytes);
    }

    long delayed() {
        return parking == null ? 0 : parking.held.offsets().size() - parking.lent.size();
    }

    /** Those that are lent or on a lease. */
    long out() {
        return log.size() - length() - delayed();
    }

    int streak() {
        return streak;
    }

    void setStreak(int count) {
        if (count != streak) {
            touch();
            streak = count;
        }
    }

    /** The offset of the first waiting message from this one on, or {@link OffsetSet#NONE}. */
    long waitingFrom(long offset) {
        return waiting.ceiling(offset);
    }

    /** The offset of the first message that stands behind another, or {@link OffsetSet#NONE}. */
    long firstBehind() {
        return parking == null ? OffsetSet.NONE : parking.groups.behind().first();
    }

    /** The first of those in its length. */
    long oldest() {
        long head = waiting.first();
        long behind = firstBehind();
        return behind == OffsetSet.NONE || (head != OffsetSet.NONE && head < behind) ? head : behind;
    }

    /** The waiting message to deliver next. Groups take turns, or a long old one would keep all newer ones waiting. */
    long nextToGo() {
        if (parking == null || !queue.options().orderedGroups()) {
            return waiting.first();
        }
        if (parking.round.isEmpty()) {
            touch();
            parking.round = waiting.copy();
        }
        return parking.round.first();
    }

    long nextOffset() {
        return log.end();
    }

    /** Those behind another that the queue's own delay still holds. They are the newest, so bisection finds the first. */
    long delayedBehind() {
        if (parking == null || queue.options().defaultDelayMillis() == 0) {
            return 0;
        }
        OffsetSet behind = parking.groups.behind();
        long low = 0;
        for (long high = behind.end(); low < high; ) {
            long middle = (low + high) >>> 1;
            long offset = behind.ceiling(middle);
            if (offset == OffsetSet.NONE || dueMillis(log.read(offset)) > queue.nowMillis()) {
                high = middle;
            } else {
                low = offset + 1;
            }
        }
        return behind.count(low, behind.end());
    }

    Entry read(long offset) {
        return log.read(offset);
    }

    /** Returns its offset. */
    long append(Entry entry) {
        touch();
        long deadline = ownDeadline(entry);
        latestDeadline = log.size() == 0 ? deadline : Math.max(latestDeadline, deadline);
        long offset = log.append(entry);
        Digest group = groupOf(entry);
        if (group == null || parking().groups.join(group, offset)) {
            place(offset, entry, dueMillis(entry));
        } else {
            onBehind(entry);
        }
        return offset;
    }

    /** Takes a message out of those that wait, to deliver it or to be rid of it. */
    Taken take(long offset, Entry entry) {
        touch();
        Invariant.check(waiting.remove(offset), "a message was taken that did not wait");
        waitingBytes -= entry.message().body().size();
        expiries.remove(ownDeadline(entry), offset);
        if (parking != null) {
            parking.round.remove(offset);
        }
        return taken(offset, entry);
    }

    /** Takes a message to be rid of it: one that waits, or the {@link #firstBehind}. */
    Taken evict(long offset) {
        Entry entry = log.read(offset);
        return waiting.contains(offset)
                ? take(offset, entry)
                : takeNextOf(requireNonNull(groupOf(entry)), offset, entry);
    }

    /** Takes the message that stands behind a taken one in its group, if that could go now. */
    @Nullable
    Taken takeBehind(Taken ahead) {
        Digest group = groupOf(ahead.entry());
        long offset = group == null ? Groups.NONE : parking().groups.peek(group);
        if (group == null || offset == Groups.NONE) {
            return null;
        }
        Entry entry = log.read(offset);
        if (dueMillis(entry) > queue.nowMillis() || queue.deadline(entry) < queue.nowMillis()) {
            return null;
        }
        return takeNextOf(group, offset, entry);
    }

    /** Puts a message back in its old place, from this time on. */
    void putBack(Taken taken, int deliveryCount, long dueMillis) {
        touch();
        histories.add(taken.offset(), new Histories.History(deliveryCount, taken.firstLentMillis(), 0));
        Digest group = groupOf(taken.entry());
        long next = group == null ? taken.offset() : parking().groups.comeBack(group, taken.offset());
        if (next == taken.offset()) {
            // A back-off ends early for a message that will have expired by then.
            long deadline = queue.deadline(taken.entry());
            place(next, taken.entry(), deadline < dueMillis ? deadline + 1 : dueMillis);
        } else {
            onBehind(taken.entry());
            letIn(next, dueMillis);
        }
    }

    /** Leaves a taken message with its receiver until this time, and takes it back then. */
    void lend(Taken taken, long dueMillis) {
        touch();
        long firstMillis = taken.firstLentMillis() == 0 ? queue.nowMillis() : taken.firstLentMillis();
        histories.add(taken.offset(), new Histories.History(taken.deliveryCount(), firstMillis, dueMillis));
        parking().lent.add(taken.offset());
        hold(taken.offset(), dueMillis, TimeIndex.NO_VALUE);
    }

    boolean isLent(long offset) {
        return parking != null && parking.lent.contains(offset);
    }

    boolean isWaiting(long offset) {
        return waiting.contains(offset);
    }

    /** How often a message that is not taken has been returned; -1 if it has never been out, or is gone. */
    int returnsOf(long offset) {
        Histories.History history = histories.find(offset);
        return history == null ? -1 : history.count();
    }

    /** Ends a loan, which leaves the message taken. */
    Taken recall(long offset) {
        touch();
        parking().lent.remove(offset);
        parking().held.remove(requireNonNull(histories.find(offset)).dueMillis(), offset);
        return taken(offset, log.read(offset));
    }

    /** Its receiver is done with a message that is taken. */
    void accept(long offset) {
        queue.witness().saw(Happening.ACKNOWLEDGED, spot(offset), "", "");
        release(offset);
    }

    /** Is done with a message that is taken. */
    void release(long offset) {
        Digest group = parking == null || !queue.options().orderedGroups() ? null : groupOf(log.read(offset));
        log.release(offset);
        if (group != null) {
            touch();
            letIn(parking().groups.leave(group, offset), 0);
        }
    }

    /** Ends the delays and loans whose time has come, as far as the batch has time for. */
    void endHolds(Context context) {
        while (earliestHeldMillis() <= context.nowMillis() && context.mayWork()) {
            touch();
            for (TimeIndex.Due due : parking().held.due(context.nowMillis())) {
                if (isLent(due.offset())) {
                    context.spendWork(RECALL_WORK);
                    queue.returns().takeBack(recall(due.offset()), Outcome.RETURN);
                } else {
                    context.spendWork(1);
                    parking().held.remove(due.millis(), due.offset());
                    Brief brief = Brief.decode(due.value(), due.millis());
                    letWait(due.offset(), brief.bodyBytes(), brief.readyMillis(), brief.ownDeadline());
                }
            }
        }
    }

    long earliestHeldMillis() {
        return parking == null ? Task.NEVER : parking.held.earliestMillis();
    }

    /** Some of the messages that have expired behind one that has not. */
    List<Long> expiredOutOfTurn(long nowMillis) {
        touch();
        return expiries.due(nowMillis).stream().map(TimeIndex.Due::offset).toList();
    }

    long earliestOutOfTurnMillis() {
        return expiries.earliestMillis();
    }

    /** Drops all but those on a session's lease. */
    void purge() {
        touch();
        reportAll(Happening.PURGED, "the queue was purged");
        log.releaseAll(waiting);
        if (parking != null) {
            log.releaseAll(parking.held.offsets());
            log.releaseAll(parking.groups.behind());
        }
        forgetAll();
        if (queue.options().orderedGroups()) {
            readmitLeased();
        }
    }

    void delete() {
        markDeleted();
        reportAll(Happening.DELETED, "the queue was deleted");
        log.delete();
        forgetAll();
    }

    @Override
    protected int kind() {
        return Stored.LEDGER;
    }

    @Override
    protected void write(Encoder out) {
        out.number(queue.id()).number(level).number(log.id());
        out.number(waitingBytes).number(latestDeadline).number(streak);
        waiting.write(out);
        histories.write(out);
        expiries.write(out);
        out.flag(parking != null);
        if (parking != null) {
            parking.write(out);
        }
    }

    /** A group whose message is still out must not go to a second consumer. */
    private void readmitLeased() {
        for (long offset = log.wantedFrom(0); offset != OffsetSet.NONE; offset = log.wantedFrom(offset + 1)) {
            Digest group = groupOf(log.read(offset));
            if (group != null) {
                parking().groups.readmit(group, offset);
            }
        }
    }

    private Taken taken(long offset, Entry entry) {
        Histories.History history = histories.remove(offset);
        return history == null
                ? new Taken(this, offset, false, 0, 0, entry)
                : new Taken(this, offset, true, history.count(), history.firstMillis(), entry);
    }

    private Taken takeNextOf(Digest group, long offset, Entry entry) {
        touch();
        parking().groups.admitNext(group);
        parking().behindBytes -= entry.message().body().size();
        return taken(offset, entry);
    }

    private void onBehind(Entry entry) {
        parking().behindBytes += entry.message().body().size();
        queue.wakeBy(queue.deadline(entry));
    }

    /** Places a message that no longer stands behind another, if there is one. */
    private void letIn(long offset, long notBeforeMillis) {
        if (offset != Groups.NONE) {
            Entry entry = log.read(offset);
            parking().behindBytes -= entry.message().body().size();
            place(offset, entry, Math.max(notBeforeMillis, dueMillis(entry)));
        }
    }

    private void place(long offset, Entry entry, long dueMillis) {
        if (dueMillis > queue.nowMillis()) {
            hold(offset, dueMillis, Brief.encode(entry, dueMillis));
        } else {
            letWait(offset, entry.message().body().size(), readyMillis(entry), ownDeadline(entry));
        }
    }

    private void letWait(long offset, int bodyBytes, long readyMillis, long ownDeadline) {
        waiting.add(offset);
        waitingBytes += bodyBytes;
        if (ownDeadline < latestDeadline) {
            expiries.add(ownDeadline, offset, TimeIndex.NO_VALUE);
        }
        if (level != DeadLetters.LEVEL) {
            queue.onWaiting(level, offset, queue.options().deadline(readyMillis, ownDeadline));
        }
    }

    private void hold(long offset, long dueMillis, byte[] row) {
        parking().held.add(dueMillis, offset, row);
        queue.wakeBy(dueMillis);
    }

    private long dueMillis(Entry entry) {
        boolean leavesItToQueue = !entry.message().envelope().delay().isSet() && level != DeadLetters.LEVEL;
        return leavesItToQueue ? entry.timeMillis() + queue.options().defaultDelayMillis() : readyMillis(entry);
    }

    private @Nullable Digest groupOf(Entry entry) {
        boolean isOrdered = queue.options().orderedGroups() && level != DeadLetters.LEVEL;
        byte[] group = isOrdered ? entry.message().envelope().sent().group() : null;
        return group == null ? null : Digest.of(group);
    }

    private void reportAll(Happening what, String why) {
        if (log.size() > 0) {
            queue.witness().saw(what, spot(0), nextOffset(), "", why);
        }
    }

    private Parking parking() {
        if (parking == null) {
            parking = new Parking(store().table(), id());
        }
        return parking;
    }

    private void forgetAll() {
        waiting.clear();
        waitingBytes = 0;
        expiries.clear();
        histories.clear();
        if (parking != null) {
            parking.clear();
        }
    }
}
