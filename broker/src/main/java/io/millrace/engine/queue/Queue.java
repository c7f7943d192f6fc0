package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.policy.Policy;
import io.millrace.engine.command.queue.QueueChange;
import io.millrace.engine.command.queue.Ref;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.core.Witness;
import io.millrace.engine.meter.QueueMeter;
import io.millrace.engine.policy.Governed;
import io.millrace.engine.routing.Target;
import io.millrace.engine.stream.Feed;
import io.millrace.engine.stream.Position;
import io.millrace.engine.view.Ruling;
import io.millrace.message.Death;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import io.millrace.store.Entry;
import io.millrace.store.Saved;
import io.millrace.store.activity.Spot;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Messages that wait for competing consumers. Changes only note what is to do; {@link #run} then does it. */
public final class Queue extends Task implements Target, Governed, Feed.Reader {
    static final long NO_OWNER = 0;

    private final VirtualHost host;
    private final long owner;
    private final QueueMeter meter;
    private final Levels levels = new Levels();
    private final Subscribers subscribers = new Subscribers();
    private final Dispatcher dispatcher = new Dispatcher(context(), this, levels, subscribers);
    private final Evictions evictions = new Evictions(context(), this, levels);
    private final Returns returns = new Returns(context(), this);
    private final DeadLetters deadLetters = new DeadLetters(context(), this);
    private final Deduplication deduplication = new Deduplication(context(), this);
    private Charter charter;
    private @Nullable Feed feed;

    private @Nullable Redrives redrives;
    private @Nullable LatestArrivals latestArrivals;
    private long lastUsedMillis;

    /** The id of the user against whose limit it counts, or 0. */
    private long creator;

    private boolean paused;

    Queue(Context context, VirtualHost host, DeclareQueue declaration, QueueOptions options, long owner) {
        super(context);
        this.host = host;
        this.charter = Charter.of(declaration, options, context.nowMillis());
        this.meter = new QueueMeter(host.meter(), !charter.isTap());
        this.owner = owner;
    }

    Queue(Context context, Saved saved, Restored restored) {
        super(context, saved);
        Decoder in = saved.state();
        this.host = restored.get(VirtualHost.class, in.number());
        this.owner = in.number();
        this.creator = in.number();
        this.lastUsedMillis = in.number();
        this.paused = in.flag();
        this.charter = Charter.read(in, host.policies());
        this.meter = new QueueMeter(host.meter(), !charter.isTap());
        deadLetters.read(in);
        deduplication.read(in);
    }

    @Override
    public String name() {
        return declaration().name();
    }

    @Override
    public String describe() {
        return host.describeQueue(name());
    }

    public QueueMeter meter() {
        return meter;
    }

    public Stock stock() {
        return new Stock(this, levels);
    }

    public Audience audience() {
        return new Audience(context(), this, subscribers);
    }

    public Loans loans() {
        return new Loans(this);
    }

    public boolean isPaused() {
        return paused;
    }

    /** A paused queue takes messages and delivers none. */
    public void setPaused(boolean wanted) {
        touch();
        paused = wanted;
        runSoon();
    }

    public Fields overrides() {
        return charter.overrides();
    }

    /** Sets the arguments that count in place of the declaration's. Those that shape what it has stored cannot change. */
    public void override(Fields arguments) {
        Charter next = charter.overridden(arguments, describe(), nowMillis());
        touch();
        charter = next;
        markUsed();
        runBy(nowMillis());
    }

    @Override
    public Policy.@Nullable Scope scope() {
        return charter.scope();
    }

    @Override
    public Ruling ruling() {
        return charter.ruling();
    }

    @Override
    public void obey(Ruling next) {
        long idleMillis = options().idleMillis();
        touch();
        charter = charter.under(next, describe());
        if (options().idleMillis() != idleMillis) {
            markUsed();
        }
        runBy(nowMillis());
        runSoon();
    }

    /** Drops what it has taken from its stream and not yet delivered, and goes on from elsewhere. Nothing counts as a repeat. */
    public void rewind(Position position) {
        if (feed == null) {
            throw PRECONDITION_FAILED.because(describe() + " has no " + QueueOptions.SOURCE);
        }
        Arrays.stream(levels.all()).forEach(Ledger::purge);
        deduplication.forgetAll();
        feed.moveTo(position);
        runSoon();
    }

    @Override
    public void onMore() {
        runSoon();
    }

    /** Puts off the deletion of a queue that expires when idle. */
    public void markUsed() {
        if (options().idleMillis() != QueueOptions.UNLIMITED) {
            touch();
            lastUsedMillis = nowMillis();
            runBy(idleDeadline());
        }
    }

    /** Takes the next message to deliver, past any that have expired. */
    public @Nullable Taken poll() {
        return dispatcher.poll(null);
    }

    /** Drops all but what is on a lease, kept dead letters and its stream's records too, and returns how many messages waited. */
    public long purge() {
        long size = stock().backlog() - returns.underWay();
        if (feed != null) {
            feed.moveTo(new Position(Position.Kind.OFFSET, Long.MAX_VALUE));
        }
        Arrays.stream(levels.all()).forEach(Ledger::purge);
        deadLetters.purge();
        return size;
    }

    public void delete() {
        endTask();
        host.forget(this);
        Arrays.stream(levels.all()).forEach(Ledger::delete);
        deadLetters.delete();
        if (feed != null) {
            feed.delete();
        }
        if (redrives != null) {
            redrives.delete();
        }
        deduplication.forgetAll();
        subscribers.onQueueDeleted();
    }

    VirtualHost host() {
        return host;
    }

    DeclareQueue declaration() {
        return charter.declaration();
    }

    QueueOptions options() {
        return charter.options();
    }

    Profile profile() {
        return charter.profile();
    }

    void change(QueueChange change) {
        override(overrides().withAll(change.overrides()));
        charter = charter.relabelled(change);
    }

    long creator() {
        return creator;
    }

    void setCreator(long user) {
        touch();
        creator = user;
    }

    long owner() {
        return owner;
    }

    Deduplication deduplication() {
        return deduplication;
    }

    Evictions evictions() {
        return evictions;
    }

    Subscribers subscribers() {
        return subscribers;
    }

    DeadLetters deadLetters() {
        return deadLetters;
    }

    @Nullable
    Ledger level(int level) {
        return levels.find(level);
    }

    Ledger[] ledgers() {
        return levels.all();
    }

    LatestArrivals latestArrivals() {
        if (latestArrivals == null) {
            latestArrivals = new LatestArrivals(nowMillis());
        }
        return latestArrivals;
    }

    Redrives redrives() {
        if (redrives == null) {
            redrives = new Redrives(context(), this);
        }
        return redrives;
    }

    @Nullable
    Feed feed() {
        return feed;
    }

    Witness witness() {
        return context().witness();
    }

    long nowMillis() {
        return context().nowMillis();
    }

    Returns returns() {
        return returns;
    }

    /** Whether the batch has time for more long work. If not, the queue runs again in the next. */
    boolean mayGoOn() {
        if (!context().mayWork()) {
            runBy(nowMillis());
        }
        return context().mayWork();
    }

    void adopt(Selection selection) {
        subscribers.adopt(selection);
    }

    void adopt(Feed source) {
        feed = source;
    }

    void adopt(Ledger ledger) {
        if (ledger.level() == DeadLetters.LEVEL) {
            deadLetters.adopt(ledger);
        } else {
            levels.add(ledger);
        }
    }

    /** Kept dead letters count, so that a queue whose dead letters have nowhere to go fills up and says so. */
    @Override
    public boolean hasRoomFor(long count, long bytes) {
        return options().overflow().drops()
                || !evictions.exceedsLimits(count + deadLetters.keptCount(), bytes + deadLetters.keptBytes());
    }

    /** Here they do not, or two queues that dead-letter to each other could each wait for the other. */
    @Override
    public boolean hasRoomForDeadLetter(long bytes) {
        return options().overflow().drops() || !evictions.exceedsLimits(1, bytes);
    }

    @Override
    public boolean isRepeat(Message message) {
        return deduplication.isRepeat(message);
    }

    @Override
    public @Nullable Spot accept(Entry entry) {
        return deduplication.admit(entry.message()) ? append(entry) : null;
    }

    @Override
    public Spot append(Entry entry) {
        int level = options().level(entry.message().envelope().priority());
        Ledger found = levels.find(level);
        Ledger ledger = found != null ? found : levels.add(new Ledger(store(), this, level));
        Spot spot = ledger.spot(ledger.append(entry));
        meter.onArrival(nowMillis());
        if (latestArrivals != null && !latestArrivals.add(new Ref(level, spot.offset()), entry, nowMillis())) {
            latestArrivals = null;
        }
        runSoon();
        return spot;
    }

    @Override
    public List<String> tracedHeaders() {
        return options().tracedHeaders();
    }

    @Override
    public boolean onRefused(Message message) {
        boolean sendsOn = options().overflow() == QueueOptions.Overflow.REJECT_PUBLISH_DLX;
        if (sendsOn) {
            deadLetters.send(message, Death.Reason.OVERFLOW, null);
        }
        return sendsOn && options().deadLetterExchange() != null;
    }

    void onWaiting(int level, long offset, long deadline) {
        if (redrives != null) {
            redrives.onWaiting(level, offset);
        }
        subscribers.onWaiting(context(), level, offset);
        runBy(deadline);
        runSoon();
    }

    long deadline(Entry entry) {
        return options().deadline(Brief.readyMillis(entry), Brief.ownDeadline(entry));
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
        if (charter.isTap() && feed != null && !feed.isAttached()) {
            delete();
            return;
        }
        boolean due = isDue();
        if (due) {
            Arrays.stream(levels.all()).forEach(ledger -> ledger.holds().endThoseDue(context()));
        }
        boolean unfinished = !dispatcher.dispatch();
        if (isDue()) {
            deadLetters.retryIfDue();
            deduplication.age();
            evictions.expire();
            runAt(Math.max(nowMillis(), unfinished ? 0 : nextDeadline()));
        }
        evictions.dropOverflow();
        // Last, or a timer that is late would drop dead letters along with the queue.
        if (due && idleDeadline() <= nowMillis() && context().mayWork()) {
            delete();
        }
    }

    @Override
    protected int kind() {
        return Stored.QUEUE;
    }

    @Override
    protected void writeFields(Encoder out) {
        out.number(host.id())
                .number(owner)
                .number(creator)
                .number(lastUsedMillis)
                .flag(paused);
        charter.write(out);
        deadLetters.write(out);
        deduplication.write(out);
    }

    private long idleDeadline() {
        boolean canExpire = options().idleMillis() != QueueOptions.UNLIMITED && subscribers.size() == 0;
        return canExpire ? lastUsedMillis + options().idleMillis() : NEVER;
    }

    private long nextDeadline() {
        long next = Math.min(idleDeadline(), deadLetters.retryAtMillis());
        next = Math.min(next, deduplication.dueMillis());
        for (Ledger ledger : levels.all()) {
            next = Math.min(next, ledger.holds().earliestMillis());
        }
        return Math.min(next, evictions.nextDeadline());
    }
}
