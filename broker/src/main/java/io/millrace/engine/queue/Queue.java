package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.ACCESS_REFUSED;
import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.routing.Destination;
import io.millrace.message.Death;
import io.millrace.store.Entry;
import io.millrace.store.Saved;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Messages that wait for competing consumers. Changes only note what is to do; {@link #run} then does it. */
public final class Queue extends Task implements Destination {
    static final long NO_OWNER = 0;

    /** With two priorities, the higher gets this many deliveries for each of the lower. */
    private static final int HIGH_PRIORITY_SHARE = 2;

    private final VirtualHost host;
    private final DeclareQueue declaration;
    private final QueueOptions options;
    private final long owner;
    private final Levels levels = new Levels();
    private final Subscribers subscribers = new Subscribers();
    private final DeadLetters deadLetters;
    private long lastUsedMillis;
    private int highPriorityStreak;

    /** Messages whose leases have ended, and that are not yet back in their places. Newer ones wait for them. */
    private int returning;

    Queue(Context context, VirtualHost host, DeclareQueue declaration, QueueOptions options, long owner) {
        super(context);
        this.host = host;
        this.declaration = declaration;
        this.options = options;
        this.owner = owner;
        this.deadLetters = new DeadLetters(context, this);
    }

    Queue(Context context, Saved saved, Restored restored) {
        super(context, saved);
        Decoder in = saved.state();
        this.host = restored.get(VirtualHost.class, in.number());
        this.owner = in.number();
        this.lastUsedMillis = in.number();
        this.highPriorityStreak = in.count();
        this.declaration = DeclareQueue.read(in);
        this.options = QueueOptions.of(declaration, declaration.name());
        this.deadLetters = new DeadLetters(context, this);
        deadLetters.read(in);
    }

    public String name() {
        return declaration.name();
    }

    public String describe() {
        return host.describeQueue(name());
    }

    /** The messages that wait; those out on a lease do not count. */
    public long size() {
        return levels.size();
    }

    /** The same, with those that are on their way back from a lease. */
    public long sizeWithReturning() {
        return size() + returning;
    }

    public int consumerCount() {
        return subscribers.size();
    }

    /** How long a delivery may stay unsettled; 0 for ever. */
    public long leaseTimeoutMillis() {
        return options.leaseTimeoutMillis() > 0
                ? options.leaseTimeoutMillis()
                : context().progress().leaseTimeoutMillis();
    }

    /** Puts off the deletion of a queue that expires when idle. */
    public void markUsed() {
        if (options.idleMillis() != QueueOptions.UNLIMITED) {
            touch();
            lastUsedMillis = context().nowMillis();
            runBy(idleDeadline());
        }
    }

    public void requireOpenTo(boolean exclusiveConsumer) {
        if (subscribers.hasExclusive()
                || (exclusiveConsumer && (consumerCount() > 0 || options.singleActiveConsumer()))) {
            throw ACCESS_REFUSED.because(describe() + " in exclusive use");
        }
    }

    public void subscribe(Subscriber subscriber) {
        subscribers.add(subscriber);
    }

    /**
     * Removes a consumer, and with the last one an auto-delete queue.
     *
     * @param lostByBroker its node failed or stopped, which must not take a durable queue's messages along
     */
    public void unsubscribe(Subscriber subscriber, boolean lostByBroker) {
        subscribers.remove(subscriber);
        if (consumerCount() == 0 && declaration.autoDelete() && !(lostByBroker && declaration.durable())) {
            delete();
        } else {
            markUsed();
            runSoon();
        }
    }

    /** A consumer may have room now. */
    public void resume(Subscriber subscriber) {
        subscribers.resume(subscriber);
        runSoon();
    }

    /** Takes the next message to deliver, past any that have expired. */
    public @Nullable Taken poll() {
        for (Ledger ledger = nextLedger(); ledger != null; ledger = nextLedger()) {
            long offset = ledger.waitingFrom(0);
            Entry entry = ledger.read(offset);
            // Not at its deadline yet: that lets a TTL of 0 reach a consumer that is waiting.
            if (deadline(entry) >= context().nowMillis()) {
                countTowardShare(ledger);
                return ledger.take(offset, entry, true);
            }
            if (!context().mayWork()) {
                runBy(context().nowMillis());
                break;
            }
            discard(ledger.take(offset, entry, false), Death.Reason.EXPIRED);
        }
        return null;
    }

    /** Drops all that waits, kept dead letters too, and returns how many messages waited. */
    public long purge() {
        long size = size();
        Arrays.stream(levels.all()).forEach(Ledger::purge);
        deadLetters.purge();
        return size;
    }

    public void delete() {
        endTask();
        host.forget(this);
        Arrays.stream(levels.all()).forEach(Ledger::delete);
        deadLetters.delete();
        subscribers.list().forEach(Subscriber::onQueueDeleted);
    }

    VirtualHost host() {
        return host;
    }

    DeclareQueue declaration() {
        return declaration;
    }

    QueueOptions options() {
        return options;
    }

    long owner() {
        return owner;
    }

    DeadLetters deadLetters() {
        return deadLetters;
    }

    void adopt(Ledger ledger) {
        if (ledger.level() == DeadLetters.LEVEL) {
            deadLetters.adopt(ledger);
        } else {
            levels.add(ledger);
        }
    }

    /** Kept dead letters count, so that a queue whose dead letters have nowhere to go fills up and says so. */
    boolean hasRoomFor(long count, long bytes) {
        return options.overflow() == QueueOptions.Overflow.DROP_HEAD
                || !exceedsLimits(count + deadLetters.keptCount(), bytes + deadLetters.keptBytes());
    }

    /** Here they do not, or two queues that dead-letter to each other could each wait for the other. */
    boolean hasRoomForDeadLetter(long bytes) {
        return options.overflow() == QueueOptions.Overflow.DROP_HEAD || !exceedsLimits(1, bytes);
    }

    void append(Entry entry) {
        int level = options.level(entry.message().envelope().priority());
        Ledger ledger = levels.find(level);
        (ledger != null ? ledger : levels.add(new Ledger(store(), this, level))).append(entry);
        runBy(deadline(entry));
        runSoon();
    }

    /** Ends a lease in any way but acceptance. */
    void takeBack(Taken taken, Outcome outcome) {
        int deliveryCount = options.countsDeliveries() ? Math.min(taken.deliveryCount(), Integer.MAX_VALUE - 1) + 1 : 0;
        runSoon();
        if (outcome == Outcome.REJECT) {
            discard(taken, Death.Reason.REJECTED);
        } else if (outcome == Outcome.RETURN && deliveryCount > options.deliveryLimit()) {
            discard(taken, Death.Reason.DELIVERY_LIMIT);
        } else if (deadline(taken.entry()) <= context().nowMillis()) {
            discard(taken, Death.Reason.EXPIRED);
        } else {
            context().spendWork(1);
            taken.ledger().putBack(taken, deliveryCount);
            runBy(deadline(taken.entry()));
        }
    }

    void countReturning(int change) {
        returning += change;
    }

    /** For the parts of this queue whose state it saves. */
    void changing() {
        touch();
    }

    void wakeBy(long millis) {
        runBy(millis);
    }

    @Override
    protected void run() {
        dispatch();
        boolean due = isDue();
        if (due) {
            deadLetters.retryIfDue();
            Arrays.stream(levels.all()).forEach(this::expire);
            runAt(Math.max(context().nowMillis(), nextDeadline()));
        }
        dropOverflow();
        // Last, or a timer that is late would drop dead letters along with the queue.
        if (due && idleDeadline() <= context().nowMillis() && context().mayWork()) {
            delete();
        }
    }

    @Override
    protected int kind() {
        return Stored.QUEUE;
    }

    @Override
    protected void writeFields(Encoder out) {
        out.number(host.id()).number(owner).number(lastUsedMillis).number(highPriorityStreak);
        declaration.write(out);
        deadLetters.write(out);
    }

    private void dispatch() {
        while (size() > 0 && returning == 0) {
            Subscriber subscriber = options.singleActiveConsumer() ? subscribers.singleActive() : subscribers.next();
            Taken taken = subscriber == null ? null : poll();
            if (subscriber == null || taken == null) {
                return;
            }
            subscribers.deliver(subscriber, taken);
        }
    }

    private @Nullable Ledger nextLedger() {
        return levels.occupied(highPriorityStreak >= HIGH_PRIORITY_SHARE);
    }

    private void countTowardShare(Ledger served) {
        if (options.twoPriorities() && (served.level() > 0 || highPriorityStreak > 0)) {
            touch();
            highPriorityStreak = served.level() > 0 ? Math.min(highPriorityStreak + 1, HIGH_PRIORITY_SHARE) : 0;
        }
    }

    private void expire(Ledger ledger) {
        long now = context().nowMillis();
        while (ledger.size() > 0 && context().mayWork()) {
            long head = ledger.waitingFrom(0);
            List<Long> expired = deadline(ledger.read(head)) <= now ? List.of(head) : ledger.expiredOutOfTurn(now);
            if (expired.isEmpty()) {
                return;
            }
            expired.forEach(offset -> discard(ledger.take(offset, ledger.read(offset), false), Death.Reason.EXPIRED));
            // The expired head may have been all that kept a consumer waiting.
            runSoon();
        }
    }

    private void dropOverflow() {
        while (options.overflow() == QueueOptions.Overflow.DROP_HEAD && exceedsLimits(0, 0)) {
            if (!context().mayWork()) {
                runBy(context().nowMillis());
                return;
            }
            Ledger ledger = requireNonNull(levels.occupied(options.twoPriorities()));
            long head = ledger.waitingFrom(0);
            discard(ledger.take(head, ledger.read(head), false), Death.Reason.OVERFLOW);
        }
    }

    private boolean exceedsLimits(long moreMessages, long moreBytes) {
        return size() + moreMessages > options.maxLength() || levels.bytes() + moreBytes > options.maxBytes();
    }

    private void discard(Taken taken, Death.Reason reason) {
        taken.ledger().release(taken.offset());
        deadLetters.send(taken.entry().message(), reason, true);
    }

    private long deadline(Entry entry) {
        long own = Ledger.ownDeadline(entry);
        long ttlMillis = options.messageTtlMillis();
        return ttlMillis == QueueOptions.UNLIMITED ? own : Math.min(own, entry.timeMillis() + ttlMillis);
    }

    private long idleDeadline() {
        boolean canExpire = options.idleMillis() != QueueOptions.UNLIMITED && consumerCount() == 0;
        return canExpire ? lastUsedMillis + options.idleMillis() : NEVER;
    }

    private long nextDeadline() {
        long next = Math.min(idleDeadline(), deadLetters.retryAtMillis());
        for (Ledger ledger : levels.all()) {
            if (ledger.size() > 0) {
                long head = deadline(ledger.read(ledger.waitingFrom(0)));
                next = Math.min(next, Math.min(head, ledger.earliestOutOfTurnMillis()));
            }
        }
        return next;
    }
}
