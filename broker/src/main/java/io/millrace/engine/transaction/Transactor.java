package io.millrace.engine.transaction;

import static io.millrace.engine.command.Refusal.Reason.FENCED;
import static io.millrace.engine.command.Refusal.Reason.UNKNOWN_PRODUCER;
import static io.millrace.engine.command.Refusal.Reason.WRONG_TRANSACTION_STATE;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.queue.RedriveStatus.State;
import io.millrace.engine.command.transaction.EndTransaction;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.engine.command.transaction.ProducerId;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.TransactorView;
import io.millrace.store.Saved;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/** A transactional id: who holds it, and what has joined its open transaction. A commit or an abort is one step. */
public final class Transactor extends Task implements TransactorView {
    /** Kafka's epochs have 16 bits, and one more must fit for a marker. */
    private static final int MAX_EPOCH = Short.MAX_VALUE - 1;

    private final Transactors owner;
    private final String name;

    /** By id, in the order of their joining. */
    private final Map<Long, Participant> participants = new LinkedHashMap<>(2);

    private ProducerId producer;

    /** What the holder had before its last request or a time-out changed that. With it, it can ask for what it has now. */
    private ProducerId previous = ProducerId.NONE;

    private State state = State.EMPTY;
    private int timeoutMillis;
    private long startMillis = -1;
    private long usedMillis;

    Transactor(Context context, Transactors owner, InitProducer request) {
        super(context);
        this.owner = owner;
        this.name = request.transaction();
        this.producer = owner.newProducer();
        this.timeoutMillis = request.timeoutMillis();
        moveTo(State.EMPTY);
    }

    Transactor(Context context, Saved saved, Restored restored, LongFunction<Transactors> transactorsOfHost) {
        super(context, saved);
        Decoder in = saved.state();
        this.owner = transactorsOfHost.apply(in.number());
        this.name = in.text();
        this.producer = ProducerId.read(in);
        this.previous = ProducerId.read(in);
        this.state = in.choice(State.values());
        this.timeoutMillis = (int) in.signed();
        this.startMillis = in.signed();
        this.usedMillis = in.number();
        for (long id : in.list(Decoder::number)) {
            Participant participant = restored.find(Participant.class, id);
            if (participant != null) {
                participants.put(id, participant);
            }
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public ProducerId producer() {
        return producer;
    }

    @Override
    public State state() {
        return state;
    }

    @Override
    public int timeoutMillis() {
        return timeoutMillis;
    }

    @Override
    public long startMillis() {
        return startMillis;
    }

    @Override
    public List<PartitionView> partitions() {
        return participants.values().stream()
                .filter(participant -> participant instanceof PartitionView && !participant.isDeleted())
                .map(PartitionView.class::cast)
                .toList();
    }

    public boolean isOpen() {
        return state == State.OPEN;
    }

    public boolean has(Participant participant) {
        return participants.containsKey(participant.id());
    }

    /** Begins a transaction, unless one is open. */
    public void begin() {
        if (!isOpen()) {
            touch();
            startMillis = context().nowMillis();
            previous = ProducerId.NONE;
            moveTo(State.OPEN);
        }
    }

    public void enlist(Participant participant) {
        begin();
        if (!has(participant)) {
            touch();
            participants.put(participant.id(), participant);
        }
    }

    Transactors owner() {
        return owner;
    }

    void requireHolder(ProducerId claimed) {
        if (claimed.id() != producer.id()) {
            throw UNKNOWN_PRODUCER.because(
                    "producer " + claimed.id() + " does not hold the transactional id '" + name + "'");
        }
        if (claimed.epoch() != producer.epoch()) {
            throw fenced();
        }
    }

    ProducerId restart(InitProducer request) {
        ProducerId claimed = request.current();
        boolean isNewcomer = claimed.equals(ProducerId.NONE);
        if (!isNewcomer && claimed.equals(previous)) {
            return producer;
        }
        if (!isNewcomer && !claimed.equals(producer)) {
            throw fenced();
        }
        finishAndFence(false, claimed);
        timeoutMillis = request.timeoutMillis();
        moveTo(State.EMPTY);
        return producer;
    }

    ProducerId end(EndTransaction request) {
        State outcome = request.commit() ? State.COMMITTED : State.ABORTED;
        boolean isRepeat = request.newEpoch() ? request.producer().equals(previous) && state != State.EMPTY : !isOpen();
        // A commit that comes after the time-out is fenced, from which Kafka Streams recovers.
        if (!isRepeat || !request.newEpoch() || (request.commit() && state == State.ABORTED)) {
            requireHolder(request.producer());
        }
        // With an epoch for each transaction, a producer may abort one of which it cannot know whether it began.
        if (isRepeat ? state != outcome : !isOpen() && request.commit()) {
            throw WRONG_TRANSACTION_STATE.because("the transactional id '" + name + "' has no open transaction to "
                    + (request.commit() ? "commit" : "abort"));
        }
        if (!isRepeat) {
            if (request.newEpoch()) {
                finishAndFence(request.commit(), producer);
            } else {
                finish(request.commit(), producer);
            }
            moveTo(outcome);
        }
        return producer;
    }

    @Override
    protected void run() {
        if (deadline() > context().nowMillis()) {
            runAt(deadline());
        } else if (isOpen()) {
            finishAndFence(false, producer);
            moveTo(State.ABORTED);
            runAt(deadline());
        } else {
            delete();
        }
    }

    void delete() {
        endTask();
        owner.forget(this);
    }

    @Override
    protected int kind() {
        return Stored.TRANSACTOR;
    }

    @Override
    protected void writeFields(Encoder out) {
        producer.write(out.number(owner.hostId()).text(name));
        previous.write(out);
        out.choice(state).signed(timeoutMillis).signed(startMillis).number(usedMillis);
        out.list(participants.keySet(), (id, to) -> to.number(id));
    }

    /** @param asker who may learn the new identity by asking again */
    private void finishAndFence(boolean commit, ProducerId asker) {
        ProducerId next = new ProducerId(producer.id(), producer.epoch() + 1);
        finish(commit, next);
        previous = asker;
        producer = next.epoch() > MAX_EPOCH ? owner.newProducer() : next;
    }

    private void finish(boolean commit, ProducerId as) {
        touch();

        for (Participant participant : participants.values()) {
            if (!participant.isDeleted()) {
                // A restored transactor does not know of the deleted ones, so they must not count as work.
                context().spendWork(1);
                participant.endTransaction(as, commit);
            }
        }
        participants.clear();
    }

    private void moveTo(State next) {
        state = next;
        usedMillis = context().nowMillis();
        runBy(deadline());
    }

    private long deadline() {
        return isOpen()
                ? startMillis + timeoutMillis
                : usedMillis + context().progress().streamRules().transactorExpiryMillis();
    }

    private RefusedException fenced() {
        return FENCED.because(
                "a newer producer holds the transactional id '" + name + "', or its transaction timed out");
    }
}
