package io.millrace.engine.queue;

import static io.millrace.engine.queue.Brief.ownDeadline;
import static io.millrace.engine.queue.Brief.readyMillis;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.meter.QueueMeter;
import io.millrace.message.Fields;
import io.millrace.message.Message;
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

    private final Queue queue;
    private final int level;
    private final Log log;
    private final OffsetSet waiting;
    private final Histories histories = new Histories(store().table(), id());
    private final Holds holds = new Holds(this, histories);
    private final Lines lines;

    /**
     * The waiting messages that expire before one that stands ahead of them. The others reach the head by the time they are
     * due, so a queue whose messages all have one TTL stores nothing here.
     */
    private final TimeIndex expiries = new TimeIndex(store().table(), Stored.EXPIRY_ROW, id());

    private @Nullable Parking parking;
    private @Nullable Failures failures;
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
        this.lines = new Lines(queue, this, log);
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
        this.lines = new Lines(queue, this, log);
        histories.read(in);
        expiries.read(in);
        if (in.flag()) {
            parking = new Parking(store.table(), id());
            parking.read(in);
        }
        if (in.flag()) {
            failures = new Failures(store.table(), id());
            failures.read(in);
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

    public QueueMeter meter() {
        return queue.meter();
    }

    /** Says what went wrong with a message that it keeps. */
    public void attachError(long offset, String error, String actor) {
        if (!isDeleted()) {
            failuresToChange().attach(offset, error);
            queue.witness().saw(Happening.ANNOTATED, spot(offset), actor, error);
        }
    }

    /** Gives a message on a lease headers to carry from now on. */
    public void addNotes(long offset, Fields notes) {
        if (!isDeleted()) {
            failuresToChange().addNotes(offset, notes);
        }
    }

    public Message withNotes(Taken taken) {
        return failures == null
                ? taken.entry().message()
                : failures.withNotes(taken.offset(), taken.entry().message());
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

    Lane lane() {
        return new Lane(this, log);
    }

    /** Empty if none is attached. */
    String errorOf(long offset) {
        return failures == null ? "" : failures.errorOf(offset);
    }

    long deadLetterEnd() {
        return failures == null ? 0 : failures.deadLetterEnd();
    }

    boolean mayHoldDeadLetters() {
        return failures != null && log.count(0, deadLetterEnd()) > 0;
    }

    long countWaiting(long from, long to) {
        return waiting.count(from, to);
    }

    Holds holds() {
        return holds;
    }

    Lines lines() {
        return lines;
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

    /** The first of those in its length. */
    long oldest() {
        long head = waiting.first();
        long behind = lines.firstBehind();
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

    Entry read(long offset) {
        return log.read(offset);
    }

    /** Returns its offset. */
    long append(Entry entry) {
        touch();
        long deadline = ownDeadline(entry);
        latestDeadline = log.size() == 0 ? deadline : Math.max(latestDeadline, deadline);
        long offset = log.append(entry);
        if (Failures.isDeadLetter(entry.message().envelope())) {
            failuresToChange().onDeadLetter(offset);
        }
        if (lines.join(offset, entry)) {
            place(offset, entry, dueMillis(entry));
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

    /** Takes a message to be rid of it: one that waits, or the {@link Lines#firstBehind}. */
    Taken evict(long offset) {
        Entry entry = log.read(offset);
        return waiting.contains(offset) ? take(offset, entry) : lines.takeFirstBehind(offset, entry);
    }

    /** Puts a message back in its old place, from this time on. */
    void putBack(Taken taken, int deliveryCount, long dueMillis) {
        touch();
        histories.add(taken.offset(), new Histories.History(deliveryCount, taken.firstLentMillis(), 0));
        if (lines.comeBack(taken, dueMillis)) {
            // A back-off ends early for a message that will have expired by then.
            long deadline = queue.deadline(taken.entry());
            place(taken.offset(), taken.entry(), deadline < dueMillis ? deadline + 1 : dueMillis);
        }
    }

    boolean isWaiting(long offset) {
        return waiting.contains(offset);
    }

    /** How often a message that is not taken has been returned; -1 if it has never been out, or is gone. */
    int returnsOf(long offset) {
        Histories.History history = histories.find(offset);
        return history == null ? -1 : history.count();
    }

    /** Its receiver is done with a message that is taken. */
    void accept(long offset) {
        queue.witness().saw(Happening.ACKNOWLEDGED, spot(offset), "", "");
        release(offset);
    }

    /** Is done with a message that is taken. */
    void release(long offset) {
        countLeaving(1);
        if (failures != null && failures.concerns(offset)) {
            failuresToChange().forget(offset);
        }
        lines.release(offset);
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
        long before = log.size();
        log.releaseAll(waiting);
        if (parking != null) {
            log.releaseAll(parking.held.offsets());
            log.releaseAll(parking.groups.behind());
        }
        countLeaving(before - log.size());
        forgetAll();
        if (queue.options().orderedGroups()) {
            lines.readmitLeased();
        }
    }

    void delete() {
        markDeleted();
        reportAll(Happening.DELETED, "the queue was deleted");
        countLeaving(log.size());
        log.delete();
        forgetAll();
    }

    Taken taken(long offset, Entry entry) {
        Histories.History history = histories.remove(offset);
        return history == null
                ? new Taken(this, offset, false, 0, 0, entry)
                : new Taken(this, offset, true, history.count(), history.firstMillis(), entry);
    }

    void place(long offset, Entry entry, long dueMillis) {
        if (dueMillis > queue.nowMillis()) {
            holds.delay(offset, entry, dueMillis);
        } else {
            letWait(offset, entry.message().body().size(), readyMillis(entry), ownDeadline(entry));
        }
    }

    void letWait(long offset, int bodyBytes, long readyMillis, long ownDeadline) {
        waiting.add(offset);
        waitingBytes += bodyBytes;
        if (ownDeadline < latestDeadline) {
            expiries.add(ownDeadline, offset, TimeIndex.NO_VALUE);
        }
        if (level != DeadLetters.LEVEL) {
            queue.onWaiting(level, offset, queue.options().deadline(readyMillis, ownDeadline));
        }
    }

    long dueMillis(Entry entry) {
        boolean leavesItToQueue = !entry.message().envelope().delay().isSet() && level != DeadLetters.LEVEL;
        return leavesItToQueue ? entry.timeMillis() + queue.options().defaultDelayMillis() : readyMillis(entry);
    }

    /** Null until a message has been parked. */
    @Nullable
    Parking parking() {
        return parking;
    }

    Parking parkingToChange() {
        touch();
        if (parking == null) {
            parking = new Parking(store().table(), id());
        }
        return parking;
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
        out.flag(failures != null);
        if (failures != null) {
            failures.write(out);
        }
    }

    private Failures failuresToChange() {
        touch();
        if (failures == null) {
            failures = new Failures(store().table(), id());
        }
        return failures;
    }

    private void countLeaving(long messages) {
        meter().onLeaving(level == DeadLetters.LEVEL ? 0 : messages);
    }

    private void reportAll(Happening what, String why) {
        if (log.size() > 0) {
            queue.witness().saw(what, spot(0), nextOffset(), "", why);
        }
    }

    private void forgetAll() {
        waiting.clear();
        waitingBytes = 0;
        expiries.clear();
        histories.clear();
        if (parking != null) {
            parking.clear();
        }
        if (failures != null) {
            failures.clear();
        }
    }
}
