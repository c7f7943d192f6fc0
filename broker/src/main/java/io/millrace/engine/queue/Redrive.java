package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.queue.RedriveStatus;
import io.millrace.engine.command.queue.RedriveStatus.State;
import io.millrace.engine.command.queue.StartRedrive;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.routing.Target;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.Neutral;
import io.millrace.message.Value;
import io.millrace.store.Entry;
import io.millrace.store.Saved;
import java.util.List;

/** Moves the messages of a queue back to where each came from, a slice at a time. Each is in one queue or the other, never both. */
final class Redrive extends Task {
    /** A filter may name this property as if it were a header. */
    private static final String MESSAGE_ID = "message-id";

    /** A fifth of what a batch may do, which leaves the rest to live traffic. */
    private static final int WORK_PER_SLICE = 2_000;

    private static final long MIN_BLOCKED_MILLIS = 10;
    private static final long MAX_BLOCKED_MILLIS = 5_000;

    private final Queue queue;
    private final StartRedrive plan;
    private final long startedMillis;
    private final Pace pace;
    private final Sweep sweep = new Sweep();
    private State state = State.RUNNING;
    private String reason = "";

    /** When it became blocked, or ended its last pass. */
    private long sinceMillis;

    private long total;
    private long moved;
    private long left;

    Redrive(Context context, Queue queue, StartRedrive plan) {
        super(context);
        this.queue = queue;
        this.plan = plan;
        this.startedMillis = context.nowMillis();
        this.pace = new Pace(plan.perSecond(), startedMillis);
        for (Ledger ledger : queue.ledgers()) {
            sweep.putOff(ledger.level(), 0);
        }
        beginPass();
        runAt(startedMillis);
    }

    Redrive(Context context, Saved saved, Restored restored) {
        super(context, saved);
        Decoder in = saved.state();
        this.queue = restored.get(Queue.class, in.number());
        this.plan = StartRedrive.read(in);
        this.startedMillis = in.number();
        this.state = in.choice(State.values());
        this.reason = in.text();
        this.sinceMillis = in.number();
        this.total = in.number();
        this.moved = in.number();
        this.left = in.number();
        this.pace = new Pace(plan.perSecond(), startedMillis);
        pace.read(in);
        sweep.read(in);
    }

    Queue queue() {
        return queue;
    }

    RedriveStatus status() {
        return new RedriveStatus(id(), plan, state, startedMillis, total, moved, left, reason);
    }

    boolean hasEnded() {
        return state.hasEnded();
    }

    /** A schedule has no timer while there is nothing new, so that an idle broker writes nothing. */
    void onWaiting(int level, long offset) {
        if (plan.everyMillis() > 0 && !sweep.isAhead(level, offset)) {
            touch();
            sweep.putOff(level, offset);
            if (state == State.SCHEDULED) {
                runBy(nextPassMillis());
            }
        }
    }

    void cancel() {
        end(State.CANCELLED, "");
    }

    void delete() {
        endTask();
    }

    @Override
    protected void run() {
        touch();
        String destination = plan.destination();
        if (destination != null && queue.host().findTarget(destination) == null) {
            end(State.FAILED, "no " + queue.host().describeQueue(destination));
            return;
        }
        if (state == State.SCHEDULED) {
            beginPass();
        }
        for (int work = 0; work < WORK_PER_SLICE && context().mayWork(); ) {
            Sweep.Place place = sweep.peek(queue);
            if (place == null) {
                endPass();
                return;
            }
            Entry entry = place.ledger().read(place.offset());
            List<Target> targets = targetsFor(place, entry);
            long waitMillis = targets.isEmpty() ? 0 : waitMillis(targets, entry.message());
            if (waitMillis > 0) {
                runAt(context().nowMillis() + waitMillis);
                return;
            }
            sweep.stepOver(place);
            if (targets.isEmpty()) {
                left++;
            } else {
                move(place, entry, targets);
            }
            int cost = 1 + targets.size() * DeadLetters.cost(entry.message());
            context().spendWork(cost);
            work += cost;
        }
        runAt(context().nowMillis() + 1);
    }

    @Override
    protected int kind() {
        return Stored.REDRIVE;
    }

    @Override
    protected void writeFields(Encoder out) {
        plan.write(out.number(queue.id()));
        out.number(startedMillis).choice(state).text(reason).number(sinceMillis);
        out.number(total).number(moved).number(left);
        pace.write(out);
        sweep.write(out);
    }

    /** None for a message that stays. If that may change, the next pass looks at it again. */
    private List<Target> targetsFor(Sweep.Place place, Entry entry) {
        Envelope envelope = entry.message().envelope();
        boolean isSpent = plan.maxRounds() > 0 && Revival.rounds(envelope) >= plan.maxRounds();
        if (isSpent || queue.deadline(entry) < context().nowMillis() || !matches(envelope)) {
            return List.of();
        }
        if (plan.destination() == null && !Failures.isDeadLetter(envelope)) {
            return List.of();
        }
        List<Target> targets = revival().targetsFor(place.ledger(), envelope, plan.destination());
        if (targets.isEmpty()) {
            sweep.putOff(place.ledger().level(), place.offset());
        }
        return targets;
    }

    private boolean matches(Envelope envelope) {
        if (plan.filter().isEmpty()) {
            return true;
        }
        Neutral properties = envelope.neutral();
        return plan.filter().entrySet().stream().allMatch(condition -> {
            Value header = properties.headers().get(condition.getKey());
            return header != null
                    ? condition.getValue().equals(header.toString())
                    : condition.getKey().equals(MESSAGE_ID)
                            && condition.getValue().equals(properties.id());
        });
    }

    /** It waits even for a queue that would make room by dropping messages. */
    private long waitMillis(List<Target> targets, Message message) {
        long now = context().nowMillis();
        Queue full = Revival.firstFull(targets, message);
        if (full != null) {
            sinceMillis = state == State.BLOCKED ? sinceMillis : now;
            state = State.BLOCKED;
            reason = full.describe() + " is full";
            return Math.max(MIN_BLOCKED_MILLIS, Math.min(now - sinceMillis, MAX_BLOCKED_MILLIS));
        }
        state = State.RUNNING;
        reason = "";
        return pace.waitMillis(now);
    }

    private void move(Sweep.Place place, Entry entry, List<Target> targets) {
        revival().send(place.ledger().take(place.offset(), entry), targets, "");
        pace.spend();
        moved++;
    }

    private Revival revival() {
        return new Revival(context(), queue);
    }

    private void beginPass() {
        state = State.RUNNING;
        total = queue.stock().waiting();
        left = 0;
        sweep.beginPass(queue);
    }

    private void endPass() {
        if (plan.everyMillis() == 0) {
            end(State.COMPLETED, "");
            return;
        }
        state = State.SCHEDULED;
        reason = "";
        sinceMillis = context().nowMillis();
        runAt(sweep.needsAnotherPass() ? nextPassMillis() : NEVER);
    }

    /** Passes that had nothing to do count as made, or a message would come back at once after a quiet time. */
    private long nextPassMillis() {
        long now = context().nowMillis();
        return now + plan.everyMillis() - (now - sinceMillis) % plan.everyMillis();
    }

    private void end(State last, String why) {
        runAt(NEVER);
        state = last;
        reason = why;
    }
}
