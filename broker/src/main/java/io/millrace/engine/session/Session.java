package io.millrace.engine.session;

import static io.millrace.engine.command.Refusal.Reason.NOT_ALLOWED;
import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;
import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.ReviewCredit;
import io.millrace.engine.command.SetCredit;
import io.millrace.engine.command.SetPrefetch;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.SettleRun;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.queue.Queue;
import io.millrace.engine.queue.Taken;
import io.millrace.engine.view.Count;
import io.millrace.engine.view.SessionInfo;
import io.millrace.message.Message;
import io.millrace.message.Stamp;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.activity.Happening;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An ordered conversation within a client, such as an AMQP channel, with its consumers and leases. */
public final class Session extends Persistent {
    private final Context context;
    private final Client client;
    private final int number;
    private final boolean survivesRefusals;

    /** In the order of their start. */
    private final Map<String, Consumer> consumers = new LinkedHashMap<>(2);

    private final Leases leases;

    /** The leases that the next commit ends, in the order in which they were named. */
    private final List<Long> staged;

    private long lastLease;
    private int sharedPrefetch;
    private int consumerPrefetch;

    /** The last command changed the prefetch of running consumers, which a new consumer would undo. */
    private boolean prefetchIsProvisional;

    /** The leases of its consumers, cancelled ones too, which count against the shared prefetch. */
    private int pushedLeases;

    private int leaseCount;

    /** Like a meter, it is not saved, and no command reads it. */
    private boolean confirms;

    Session(Context context, Client client, int number, boolean survivesRefusals) {
        super(context.store());
        this.context = context;
        this.client = client;
        this.number = number;
        this.survivesRefusals = survivesRefusals;
        this.leases = new Leases(context, this);
        this.staged = new ArrayList<>(0);
    }

    Session(Context context, Saved saved, Restored restored) {
        super(context.store(), saved);
        Decoder in = saved.state();
        this.context = context;
        this.client = restored.get(Client.class, in.number());
        this.number = in.count();
        this.lastLease = in.number();
        this.sharedPrefetch = in.count();
        this.consumerPrefetch = in.count();
        this.survivesRefusals = in.flag();
        this.prefetchIsProvisional = in.flag();
        this.staged = in.list(Decoder::number);
        this.leases = new Leases(context, this);
    }

    public Client client() {
        return client;
    }

    public int number() {
        return number;
    }

    public void emit(Effect effect) {
        client.emit(effect);
    }

    /** Call it before each command of this session. */
    public void beforeCommand(Command command) {
        if (prefetchIsProvisional) {
            touch();
            prefetchIsProvisional = false;
            if (command instanceof Consume) {
                consumers.values().forEach(Consumer::restorePrefetch);
                Consumer.resumeInTurn(consumers());
            }
        }
    }

    public void setPrefetch(SetPrefetch request) {
        int count = request.count();
        SetPrefetch.Scope scope = request.scope();
        touch();
        if (scope == SetPrefetch.Scope.SESSION) {
            sharedPrefetch = count;
        } else {
            consumerPrefetch = count;
        }
        if (scope == SetPrefetch.Scope.EACH_CONSUMER) {
            prefetchIsProvisional = true;
            consumers.values().forEach(consumer -> consumer.setPrefetch(count));
        }
        Consumer.resumeInTurn(consumers());
    }

    public void consume(Consume request) {
        if (consumers.containsKey(request.tag())) {
            throw NOT_ALLOWED.because("attempt to reuse consumer tag '" + request.tag() + "'");
        }
        Consumer.start(context, this, request, consumerPrefetch);
    }

    public void cancel(String tag) {
        Consumer consumer = consumers.get(tag);
        if (consumer != null) {
            consumer.stop(false);
        }
    }

    public void setCredit(SetCredit request) {
        Consumer consumer = consumers.get(request.tag());
        if (consumer != null) {
            consumer.setCreditLimit(request.limit());
        }
    }

    public Effect.Credit reviewCredit(ReviewCredit request) {
        Consumer consumer = consumers.get(request.tag());
        return consumer == null ? new Effect.Credit(number, 0, false) : consumer.reviewCredit(request.drain());
    }

    public void get(Get request) {
        Queue queue = client.host().require(request.queue(), client.id());
        if (!request.settleOnSend() && !client.leaseLimit().allowsAnother(this)) {
            throw PRECONDITION_FAILED.because(
                    "the broker's limit of " + context.progress().maxLeases()
                            + " unacknowledged deliveries is reached, and this channel holds " + leaseCount);
        }
        queue.markUsed();
        Taken taken = queue.poll();
        if (taken == null) {
            queue.meter().add(Count.GOT_EMPTY);
            emit(new Effect.Empty(number));
        } else {
            deliver(queue, taken, null, request.settleOnSend());
        }
    }

    public void settle(Settle request) {
        List<Lease> named = leases.named(request.lease(), request.andEarlier());
        if (request.staged()) {
            touch();
            for (Lease lease : named) {
                leases.stage(lease, request.outcome());
                staged.add(lease.number());
            }
        } else {
            Settler settler = new Settler(context);
            for (Lease lease : named) {
                end(lease, request.outcome(), settler);
            }
        }
    }

    public void settle(SettleRun run) {
        Settler settler = new Settler(context);
        for (Lease lease : leases.between(run.first(), run.last())) {
            if (run.first() == run.last() && run.outcome() != Outcome.ACCEPT) {
                lease.addNotes(run.notes());
            }
            end(lease, run.outcome(), settler);
        }
    }

    public void attachError(long leaseNumber, String error) {
        Lease lease = leases.find(leaseNumber);
        if (lease != null) {
            lease.attachError(error, client.describe());
        }
    }

    public void renew(long leaseNumber) {
        if (!holds(leaseNumber)) {
            throw PRECONDITION_FAILED.because("the lease has ended");
        }
        leases.renew(leaseNumber);
    }

    public boolean holdsAll(SettleRun run) {
        return leases.between(run.first(), run.last()).size() - 1 == run.last() - run.first();
    }

    /** Whether it has this lease, and no commit is to end it. */
    public boolean holds(long leaseNumber) {
        Lease lease = leases.find(leaseNumber);
        return lease != null && lease.staged() == null;
    }

    /** Returns a message that it {@link #holds}, which then waits this long. */
    public void postpone(long leaseNumber, long millis) {
        Lease lease = requireNonNull(leases.find(leaseNumber));
        forget(lease);
        lease.stopTiming(Outcome.RETURN, context.nowMillis());
        lease.postpone(millis);
    }

    /** How often the message that it {@link #holds} had come back before. */
    public int returnsOf(long leaseNumber) {
        return requireNonNull(leases.find(leaseNumber)).deliveryCount();
    }

    public void commitStaged() {
        Settler settler = new Settler(context);
        for (Lease lease : takeStaged()) {
            end(lease, requireNonNull(lease.staged()), settler);
        }
    }

    public void rollBackStaged() {
        takeStaged().forEach(lease -> leases.stage(lease, null));
    }

    public void refuse(Refusal refusal, Command.Kind cause) {
        if (survivesRefusals) {
            emit(new Effect.Declined(number, refusal, cause));
        } else {
            fail(refusal, cause);
        }
    }

    public void fail(Refusal refusal, Command.@Nullable Kind cause) {
        close(false);
        emit(new Effect.Refused(number, refusal, cause));
    }

    /**
     * Stops its consumers and returns its leases.
     *
     * @param lostByBroker its node failed or stopped
     */
    public void close(boolean lostByBroker) {
        markDeleted();
        client.forget(this);
        List.copyOf(consumers.values()).forEach(consumer -> consumer.stop(lostByBroker));
        countLeases(-leaseCount);
        Settler settler = new Settler(context);
        for (Lease lease : leases.removeAll()) {
            settler.settle(lease, lostByBroker ? Outcome.RESTORE : Outcome.RETURN);
        }
    }

    void deliver(Queue queue, Taken taken, @Nullable Consumer consumer, boolean settleOnSend) {
        touch();
        lastLease++;
        Message message = taken.ledger().withNotes(taken);
        if (consumer != null && consumer.wantsStamps()) {
            message = Stamp.add(
                    message,
                    context.progress().identity(),
                    taken.ledger().id(),
                    taken.offset(),
                    taken.entry().timeMillis());
        }
        context.witness()
                .saw(Happening.DELIVERED, taken.spot(), client.describe(), consumer == null ? "" : consumer.describe());
        queue.meter().onDelivery(consumer != null, settleOnSend, taken.redelivered());
        if (settleOnSend) {
            if (!taken.redelivered()) {
                queue.meter().addWait(context.nowMillis(), context.nowMillis() - taken.readyMillis());
            }
            taken.ledger().settle(taken.offset(), 0, Outcome.ACCEPT, false);
        } else {
            long timeoutMillis =
                    consumer == null ? queue.audience().leaseTimeoutMillis() : consumer.leaseTimeoutMillis();
            Lease lease = new Lease(lastLease, taken, consumer, context.nowMillis(), timeoutMillis);
            leases.add(lease);
            count(lease, 1);
            lease.startTiming(taken);
        }
        client.spendWindow(message.weight());
        String tag = consumer == null ? null : consumer.tag();
        emit(new Effect.Delivery(
                number,
                tag,
                lastLease,
                taken.offset(),
                taken.redelivered(),
                taken.deliveryCount(),
                consumer == null ? queue.stock().backlog() : queue.stock().waiting(),
                message));
    }

    boolean survivesRefusals() {
        return survivesRefusals;
    }

    void timeOut(Lease lease) {
        if (survivesRefusals && lease.staged() == null) {
            end(lease, Outcome.RETURN, new Settler(context));
            return;
        }
        fail(
                new Refusal(
                        PRECONDITION_FAILED,
                        "delivery acknowledgement on channel " + number + " timed out. Timeout value used: "
                                + lease.timeoutMillis()
                                + " ms. This timeout value can be configured, see consumers doc guide to learn more"),
                null);
    }

    boolean hasRoom() {
        return client.hasRoom()
                && client.leaseLimit().allowsAnother(this)
                && (sharedPrefetch == 0 || pushedLeases < sharedPrefetch);
    }

    void count(Lease lease, int change) {
        pushedLeases += lease.isPushed() ? change : 0;
        if (lease.consumer() != null) {
            lease.consumer().countLeases(change);
        }
        countLeases(change);
    }

    /** 0 for no limit. */
    int sharedPrefetch() {
        return sharedPrefetch;
    }

    public void noteConfirm() {
        confirms = true;
    }

    SessionInfo summarise() {
        return new SessionInfo(
                number,
                consumerPrefetch,
                sharedPrefetch,
                leaseCount,
                staged.size(),
                confirms,
                consumers().map(Consumer::summarise).toList());
    }

    int leaseCount() {
        return leaseCount;
    }

    Leases leases() {
        return leases;
    }

    Stream<Consumer> consumers() {
        return consumers.values().stream();
    }

    void add(Consumer consumer) {
        consumers.put(consumer.tag(), consumer);
    }

    void forget(Consumer consumer) {
        consumers.remove(consumer.tag());
    }

    @Override
    protected int kind() {
        return Stored.SESSION;
    }

    @Override
    protected void write(Encoder out) {
        out.number(client.id())
                .number(number)
                .number(lastLease)
                .number(sharedPrefetch)
                .number(consumerPrefetch);
        out.flag(survivesRefusals).flag(prefetchIsProvisional).list(staged, (lease, to) -> to.number(lease));
    }

    private void countLeases(int change) {
        leaseCount += change;
        client.leaseLimit().count(this, change);
    }

    private List<Lease> takeStaged() {
        touch();
        List<Lease> named =
                staged.stream().map(lease -> requireNonNull(leases.find(lease))).toList();
        staged.clear();
        return named;
    }

    private void end(Lease lease, Outcome outcome, Settler settler) {
        forget(lease);
        lease.stopTiming(outcome, context.nowMillis());
        settler.settle(lease, outcome);
    }

    private void forget(Lease lease) {
        boolean freesSharedRoom = lease.isPushed() && pushedLeases == sharedPrefetch;
        leases.remove(lease);
        count(lease, -1);
        if (freesSharedRoom) {
            Consumer.resumeInTurn(consumers());
        } else if (lease.consumer() != null) {
            lease.consumer().resume();
        }
    }
}
