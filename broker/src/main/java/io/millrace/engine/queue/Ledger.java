package io.millrace.engine.queue;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.message.Envelope;
import io.millrace.store.Entry;
import io.millrace.store.Invariant;
import io.millrace.store.Log;
import io.millrace.store.OffsetSet;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import io.millrace.store.table.Keys;
import java.util.List;

/** A queue's progress through one log: which messages wait, and what is known of those that came back. */
public final class Ledger extends Persistent {
    private final Queue queue;
    private final int level;
    private final Log log;
    private final OffsetSet waiting;
    private final ExpiryIndex expiries;

    /** The waiting messages whose delivery count is in the table. */
    private final OffsetSet counted;

    private long waitingBytes;

    /** Messages leave in order, so any that waits below this offset has been delivered before. */
    private long deliveredEnd;

    /** The latest time at which a message in the log expires by its own TTL. */
    private long latestDeadline;

    Ledger(Store store, Queue queue, int level) {
        super(store);
        this.queue = queue;
        this.level = level;
        this.log = new Log(store);
        this.waiting = new OffsetSet();
        this.counted = new OffsetSet();
        this.expiries = new ExpiryIndex(store.table(), id());
    }

    Ledger(Store store, Saved saved, Restored restored) {
        super(store, saved);
        Decoder in = saved.state();
        this.queue = restored.get(Queue.class, in.number());
        this.level = in.count();
        this.log = restored.get(Log.class, in.number());
        this.waitingBytes = in.number();
        this.deliveredEnd = in.number();
        this.latestDeadline = in.number();
        this.waiting = OffsetSet.read(in);
        this.counted = OffsetSet.read(in);
        this.expiries = new ExpiryIndex(store.table(), id(), in);
    }

    /** When a message expires by its own TTL, or {@link Task#NEVER}. */
    static long ownDeadline(Entry entry) {
        long ttlMillis = entry.message().envelope().ttlMillis();
        return ttlMillis == Envelope.NO_TTL ? Task.NEVER : entry.timeMillis() + ttlMillis;
    }

    /** Ends a lease on one of its messages. */
    public void settle(long offset, int deliveryCount, Outcome outcome) {
        if (isDeleted()) {
            return;
        }
        if (outcome == Outcome.ACCEPT) {
            release(offset);
        } else {
            queue.takeBack(new Taken(this, offset, true, deliveryCount, log.read(offset)), outcome);
        }
    }

    /** Notes that a leased message is due to come back in a later batch, or that it no longer is. */
    public void countReturning(int change) {
        queue.countReturning(change);
    }

    Queue queue() {
        return queue;
    }

    int level() {
        return level;
    }

    long size() {
        return waiting.size();
    }

    long bytes() {
        return waitingBytes;
    }

    /** The offset of the first waiting message from this one on, or {@link OffsetSet#NONE}. */
    long waitingFrom(long offset) {
        return waiting.ceiling(offset);
    }

    Entry read(long offset) {
        return log.read(offset);
    }

    void append(Entry entry) {
        touch();
        long deadline = ownDeadline(entry);
        latestDeadline = log.size() == 0 ? deadline : Math.max(latestDeadline, deadline);
        addWaiting(log.append(entry), entry);
    }

    /** Takes a message out of those that wait, to deliver it or to be rid of it. */
    Taken take(long offset, Entry entry, boolean toDeliver) {
        touch();
        Invariant.check(waiting.remove(offset), "a message was taken that did not wait");
        waitingBytes -= entry.message().body().size();
        expiries.remove(ownDeadline(entry), offset);
        int deliveryCount = 0;
        if (counted.remove(offset)) {
            deliveryCount = new Decoder(requireNonNull(store().table().get(countKey(offset)))).count();
            store().table().delete(countKey(offset));
        }
        boolean redelivered = offset < deliveredEnd;
        if (toDeliver && !redelivered) {
            deliveredEnd = offset + 1;
        }
        return new Taken(this, offset, redelivered, deliveryCount, entry);
    }

    /** Puts a message back in its old place. */
    void putBack(Taken taken, int deliveryCount) {
        touch();
        addWaiting(taken.offset(), taken.entry());
        if (deliveryCount > 0) {
            counted.add(taken.offset());
            store().table()
                    .insert(
                            countKey(taken.offset()),
                            new Encoder(5).number(deliveryCount).toArray());
        }
    }

    void release(long offset) {
        log.release(offset);
    }

    /** Some of the messages that have expired behind one that has not. */
    List<Long> expiredOutOfTurn(long nowMillis) {
        touch();
        return expiries.due(nowMillis);
    }

    long earliestOutOfTurnMillis() {
        return expiries.earliestMillis();
    }

    void purge() {
        touch();
        log.releaseAll(waiting);
        forgetWaiting();
    }

    void delete() {
        markDeleted();
        log.delete();
        forgetWaiting();
    }

    @Override
    protected int kind() {
        return Stored.LEDGER;
    }

    @Override
    protected void write(Encoder out) {
        out.number(queue.id()).number(level).number(log.id());
        out.number(waitingBytes).number(deliveredEnd).number(latestDeadline);
        waiting.write(out);
        counted.write(out);
        expiries.write(out);
    }

    private void addWaiting(long offset, Entry entry) {
        waiting.add(offset);
        waitingBytes += entry.message().body().size();
        if (ownDeadline(entry) < latestDeadline) {
            expiries.add(ownDeadline(entry), offset);
        }
    }

    private void forgetWaiting() {
        waiting.clear();
        waitingBytes = 0;
        expiries.clear();
        if (!counted.isEmpty()) {
            counted.clear();
            store().table().deleteAll(Stored.DELIVERY_COUNT_ROW, id());
        }
    }

    private byte[] countKey(long offset) {
        return Keys.of(Stored.DELIVERY_COUNT_ROW, id(), offset);
    }
}
