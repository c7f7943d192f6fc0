package io.millrace.engine.session;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.SetCredit;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.queue.Queue;
import io.millrace.engine.queue.Selection;
import io.millrace.engine.queue.Subscriber;
import io.millrace.engine.queue.Taken;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.view.ConsumerInfo;
import io.millrace.engine.view.Workforce;
import io.millrace.message.Stamp;
import io.millrace.message.selector.Selector;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import java.util.BitSet;
import java.util.Comparator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A session's standing request for the messages of a queue. */
final class Consumer extends Persistent implements Subscriber {
    private final Context context;
    private final Session session;
    private final Queue queue;
    private final String tag;
    private final String description;
    private final boolean settleOnSend;
    private final boolean exclusive;
    private final int priority;
    private final Workers workers;

    /** 0 to leave it to the queue. */
    private final long leaseTimeoutMillis;

    private int prefetch;
    private int previousPrefetch;
    private long turn;
    private int leaseCount;
    private long deliveries;
    private long creditLimit;
    private boolean countsReturns;
    private boolean wantsStamps;
    private @Nullable BitSet groupSlots;
    private @Nullable Selection selection;

    private Consumer(
            Context context, Session session, Queue queue, Consume request, int priority, long leaseTimeoutMillis) {
        super(context.store());
        this.context = context;
        this.workers = new Workers(context.nowMillis());
        this.session = session;
        this.queue = queue;
        this.tag = request.tag();
        this.description = describe(tag);
        this.settleOnSend = request.settleOnSend();
        this.exclusive = request.exclusive();
        this.priority = priority;
        this.leaseTimeoutMillis = leaseTimeoutMillis;
        this.turn = context.progress().nextTurn();
    }

    Consumer(Context context, Saved saved, Restored restored) {
        super(context.store(), saved);
        Decoder in = saved.state();
        this.context = context;
        this.workers = new Workers(context.nowMillis());
        this.session = restored.get(Session.class, in.number());
        this.queue = restored.get(Queue.class, in.number());
        this.tag = in.text();
        this.description = describe(tag);
        this.settleOnSend = in.flag();
        this.exclusive = in.flag();
        this.priority = (int) in.signed();
        this.leaseTimeoutMillis = in.number();
        this.prefetch = in.count();
        this.previousPrefetch = in.count();
        this.turn = in.number();
        this.deliveries = in.number();
        this.creditLimit = in.number();
        this.countsReturns = in.flag();
        this.wantsStamps = in.flag();
        this.selection = restored.find(Selection.class, in.number());
        this.groupSlots = in.flag() ? BitSet.valueOf(in.bytes()) : null;
    }

    static void start(Context context, Session session, Consume request, int prefetch) {
        VirtualHost host = session.client().host();
        Arguments arguments = new Arguments(request.arguments(), host.describeQueue(request.queue()));
        int priority = (int) arguments.integer("x-priority", Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
        long leaseTimeoutMillis = arguments.integer("x-consumer-timeout", 1, Long.MAX_VALUE, 0);
        long creditLimit = arguments.integer(SetCredit.ARGUMENT, 0, Long.MAX_VALUE, Long.MAX_VALUE);
        boolean countsReturns = arguments.flag(Consume.COUNT_RETURNS);
        boolean wantsStamps = arguments.flag(Stamp.ARGUMENT);
        Selector selector = arguments.selector();
        boolean sole = arguments.flag(Consume.SOLE_SELECTOR);
        Queue queue = host.maker().openToConsume(request, session.client().id());
        Selection selection = selector == null ? null : queue.audience().select(selector, sole);
        Consumer consumer = new Consumer(context, session, queue, request, priority, leaseTimeoutMillis);
        consumer.prefetch = prefetch;
        consumer.creditLimit = creditLimit;
        consumer.countsReturns = countsReturns;
        consumer.wantsStamps = wantsStamps;
        consumer.selection = selection;
        consumer.attach();
        consumer.resume();
    }

    /** Offers room that several consumers share first to the one that has waited longest. */
    static void resumeInTurn(Stream<Consumer> consumers) {
        consumers.sorted(Comparator.comparingLong(Consumer::turn)).forEach(Consumer::resume);
    }

    String tag() {
        return tag;
    }

    String describe() {
        return description;
    }

    long leaseTimeoutMillis() {
        if (leaseTimeoutMillis > 0) {
            return leaseTimeoutMillis;
        }
        return session.survivesRefusals()
                ? queue.audience().ownLeaseTimeoutMillis()
                : queue.audience().leaseTimeoutMillis();
    }

    Workers workers() {
        return workers;
    }

    void attach() {
        session.add(this);
        queue.audience().add(this);
    }

    void resume() {
        if (!isDeleted()) {
            queue.audience().resume(this);
        }
    }

    void stop(boolean lostByBroker) {
        markDeleted();
        session.forget(this);
        queue.audience().remove(this, lostByBroker);
    }

    void setPrefetch(int count) {
        touch();
        previousPrefetch = prefetch;
        prefetch = count;
    }

    void restorePrefetch() {
        setPrefetch(previousPrefetch);
    }

    boolean countsReturns() {
        return countsReturns;
    }

    boolean wantsStamps() {
        return wantsStamps;
    }

    void setCreditLimit(long limit) {
        touch();
        creditLimit = limit;
        resume();
    }

    Effect.Credit reviewCredit(boolean drain) {
        boolean moreToCome = deliveries < creditLimit
                && queue.stock().backlog() > 0
                && (!session.client().hasRoom() || !context.mayWork());
        if (drain && !moreToCome) {
            touch();
            creditLimit = deliveries;
        }
        return new Effect.Credit(session.number(), queue.stock().waiting(), moreToCome);
    }

    void countLeases(int change) {
        leaseCount += change;
    }

    @Override
    public int priority() {
        return priority;
    }

    @Override
    public long turn() {
        return turn;
    }

    @Override
    public boolean isExclusive() {
        return exclusive;
    }

    @Override
    public @Nullable Selection selection() {
        return selection;
    }

    @Override
    public boolean hasRoom() {
        return deliveries < creditLimit && (prefetch == 0 || leaseCount < prefetch) && session.hasRoom();
    }

    @Override
    public IntStream groupSlots() {
        return groupSlots == null ? IntStream.empty() : groupSlots.stream();
    }

    @Override
    public boolean takeGroupSlot(int slot) {
        touch();
        groupSlots = groupSlots == null ? new BitSet() : groupSlots;
        groupSlots.set(slot);
        return true;
    }

    @Override
    public boolean holdsLeases() {
        return leaseCount > 0;
    }

    @Override
    public Workforce workforce(long nowMillis) {
        double mayHold = prefetch > 0
                ? prefetch
                : session.sharedPrefetch() > 0 ? session.sharedPrefetch() : Double.POSITIVE_INFINITY;
        double credit = (double) Math.max(0, creditLimit - deliveries) + leaseCount;
        return settleOnSend
                ? Workforce.NONE
                : workers.workforce(creditLimit == Long.MAX_VALUE ? mayHold : Math.min(mayHold, credit), nowMillis);
    }

    @Override
    public ConsumerInfo summarise() {
        Subscriber only = queue.audience().singleActive();
        ConsumerInfo.Activity activity = only == null
                ? ConsumerInfo.Activity.UP
                : only.equals(this) ? ConsumerInfo.Activity.SINGLE_ACTIVE : ConsumerInfo.Activity.WAITING;
        return new ConsumerInfo(
                session.client(),
                session.number(),
                queue.name(),
                tag,
                !settleOnSend,
                exclusive,
                priority,
                prefetch,
                leaseCount,
                leaseTimeoutMillis(),
                activity);
    }

    @Override
    public void deliver(Taken message) {
        touch();
        turn = context.progress().nextTurn();
        deliveries++;
        session.deliver(queue, message, this, settleOnSend);
    }

    @Override
    public void onQueueDeleted() {
        markDeleted();
        session.forget(this);
        session.emit(new Effect.ConsumerCancelled(session.number(), tag));
    }

    @Override
    protected int kind() {
        return Stored.CONSUMER;
    }

    @Override
    protected void write(Encoder out) {
        out.number(session.id())
                .number(queue.id())
                .text(tag)
                .flag(settleOnSend)
                .flag(exclusive)
                .signed(priority);
        out.number(leaseTimeoutMillis).number(prefetch).number(previousPrefetch).number(turn);
        out.number(deliveries)
                .number(creditLimit)
                .flag(countsReturns)
                .flag(wantsStamps)
                .number(selection == null ? 0 : selection.id());
        out.flag(groupSlots != null);
        if (groupSlots != null) {
            out.bytes(groupSlots.toByteArray());
        }
    }

    private static String describe(String tag) {
        return "consumer '" + tag + "'";
    }
}
