package io.millrace.engine.session;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Task;
import io.millrace.engine.queue.Ledger;
import io.millrace.engine.queue.Taken;
import io.millrace.engine.view.Count;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import org.jspecify.annotations.Nullable;

/** A session's hold on a delivered message. It may outlive its consumer, and its queue. */
final class Lease {
    private static final long NO_ID = 0;
    private static final long NO_TIME = -1;
    private static final Outcome[] OUTCOMES = Outcome.values();

    private final long number;
    private final @Nullable Ledger ledger;
    private final long offset;
    private final int deliveryCount;
    private final boolean pushed;
    private final boolean countsReturn;
    private final @Nullable Consumer consumer;
    private final long sinceMillis;
    private final long timeoutMillis;

    /** When its timeout began. */
    private long renewedMillis;

    private @Nullable Outcome staged;

    /** The next lease that its consumer has not begun. */
    @Nullable
    Lease behind;

    // For the meters. A lease that was read from a checkpoint is not timed.
    private boolean timed;
    private boolean begun;

    /** When its message became ready, and once it is begun, when that was. */
    private long markMillis;

    Lease(long number, Taken taken, @Nullable Consumer consumer, long sinceMillis, long timeoutMillis) {
        this.number = number;
        this.ledger = taken.ledger();
        this.offset = taken.offset();
        this.deliveryCount = taken.deliveryCount();
        this.pushed = consumer != null;
        this.countsReturn = consumer != null && consumer.countsReturns();
        this.consumer = consumer;
        this.sinceMillis = sinceMillis;
        this.renewedMillis = sinceMillis;
        this.timeoutMillis = Math.min(timeoutMillis, Envelope.MAX_TTL_MILLIS);
    }

    Lease(Decoder in, Restored restored) {
        this.number = in.number();
        this.ledger = restored.find(Ledger.class, in.number());
        this.offset = in.number();
        this.deliveryCount = in.count();
        this.pushed = in.flag();
        this.countsReturn = in.flag();
        this.consumer = restored.find(Consumer.class, in.number());
        this.sinceMillis = in.number();
        this.timeoutMillis = in.number();
        this.renewedMillis = sinceMillis + in.number();
        this.staged = in.flag() ? in.choice(OUTCOMES) : null;
    }

    long number() {
        return number;
    }

    /** Whether it went to a consumer, rather than answering a get. */
    boolean isPushed() {
        return pushed;
    }

    @Nullable
    Consumer consumer() {
        return consumer;
    }

    int deliveryCount() {
        return deliveryCount;
    }

    long timeoutMillis() {
        return timeoutMillis;
    }

    long deadlineMillis() {
        return timeoutMillis == 0 ? Task.NEVER : renewedMillis + timeoutMillis;
    }

    void renew(long nowMillis) {
        renewedMillis = nowMillis;
    }

    /** How the session's next commit will end it, if it does. */
    @Nullable
    Outcome staged() {
        return staged;
    }

    void stage(@Nullable Outcome outcome) {
        staged = outcome;
    }

    /** Tells its queue that this settlement has begun, or with -1 ceased, to wait for a later batch. */
    void countDeferred(Outcome outcome, int change) {
        if (ledger != null && outcome != Outcome.REJECT) {
            ledger.countReturning(change);
        }
    }

    long deliveredMillis() {
        return sinceMillis;
    }

    void startTiming(Taken taken) {
        timed = true;
        markMillis = taken.redelivered() ? NO_TIME : taken.readyMillis();
        if (consumer == null) {
            begin(sinceMillis);
        } else {
            consumer.workers().onDelivery(this, sinceMillis);
        }
    }

    boolean isBegun() {
        return begun;
    }

    /** A worker has turned to it. */
    void begin(long atMillis) {
        if (ledger != null && markMillis != NO_TIME) {
            ledger.meter().addWait(atMillis, atMillis - markMillis);
        }
        begun = true;
        markMillis = atMillis;
    }

    /** Its receiver has settled it. */
    void stopTiming(Outcome outcome, long nowMillis) {
        if (timed && consumer != null) {
            consumer.workers().onEnd(this, outcome, nowMillis);
        }
        if (timed && ledger != null && outcome != Outcome.RELEASE) {
            ledger.meter().addService(nowMillis, nowMillis - markMillis);
        }
    }

    void settle(Outcome outcome) {
        if (ledger != null) {
            if (outcome == Outcome.ACCEPT) {
                ledger.meter().add(Count.ACKED);
            }
            ledger.settle(offset, deliveryCount, outcome, countsReturn);
        }
    }

    void addNotes(Fields notes) {
        if (ledger != null && !notes.entries().isEmpty()) {
            ledger.addNotes(offset, notes);
        }
    }

    void attachError(String error, String actor) {
        if (ledger != null) {
            ledger.attachError(offset, error, actor);
        }
    }

    void postpone(long millis) {
        if (ledger != null) {
            ledger.postpone(offset, deliveryCount, millis);
        }
    }

    void write(Encoder out) {
        out.number(number)
                .number(ledger == null ? NO_ID : ledger.id())
                .number(offset)
                .number(deliveryCount);
        out.flag(pushed)
                .flag(countsReturn)
                .number(consumer == null ? NO_ID : consumer.id())
                .number(sinceMillis)
                .number(timeoutMillis)
                .number(renewedMillis - sinceMillis);
        out.flag(staged != null);
        if (staged != null) {
            out.choice(staged);
        }
    }
}
