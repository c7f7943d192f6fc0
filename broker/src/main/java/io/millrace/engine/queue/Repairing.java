package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.command.queue.Ref;
import io.millrace.engine.command.queue.Repair;
import io.millrace.engine.core.Context;
import io.millrace.engine.routing.Target;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.store.Entry;
import io.millrace.store.activity.Happening;
import io.millrace.store.activity.Spot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries out one {@link Repair}. A message that it moves is in one queue or the other, never in both. */
final class Repairing {
    /** A fifth of what a batch may do, which leaves the rest to live traffic. */
    private static final int WORK_PER_SLICE = 2_000;

    private final Context context;
    private final Queue queue;
    private final Repair request;
    private final String actor;
    private final Revival revival;
    private final List<Target> destination;
    private int work;
    private int done;
    private int inFlight;
    private int gone;
    private int unfit;
    private String obstacle = "";

    Repairing(VirtualHost host, long client, Repair request, String actor) {
        this.context = host.context();
        this.queue = host.require(request.queue(), client);
        this.request = request;
        this.actor = actor;
        this.revival = new Revival(context, queue);
        if (request.queueId() != Repair.ANY_QUEUE && request.queueId() != queue.id()) {
            throw NOT_FOUND.because(queue.describe() + " was deleted meanwhile");
        }
        this.destination =
                request.action() == Repair.Action.MOVE ? List.of(requireDestination(host, client, request)) : List.of();
    }

    Repair.Result run() {
        Contents contents = new Contents(queue);
        for (Ref ref : request.refs()) {
            spend(1);
            repair(contents.find(ref.lane()), ref.offset());
            if (!obstacle.isEmpty() || work >= WORK_PER_SLICE || !context.mayWork()) {
                break;
            }
        }
        // Another message may be at the head now, with another deadline.
        queue.wakeBy(context.nowMillis());
        return new Repair.Result(done, inFlight, gone, unfit, obstacle);
    }

    private static Target requireDestination(VirtualHost host, long client, Repair request) {
        if (request.destination().equals(request.queue())) {
            throw PRECONDITION_FAILED.because("a message cannot be moved into its own queue");
        }
        Target target = host.findTarget(request.destination(), client);
        if (target == null) {
            throw NOT_FOUND.because("no " + host.describeQueue(request.destination()));
        }
        return target;
    }

    private void repair(@Nullable Ledger ledger, long offset) {
        MessageState state = ledger == null ? null : ledger.lane().stateOf(offset);
        if (ledger == null || state == null) {
            gone++;
        } else if (state == MessageState.IN_FLIGHT) {
            inFlight++;
        } else if (request.action() == Repair.Action.DELETE) {
            delete(seize(ledger, offset, ledger.read(offset)));
        } else if (request.action() == Repair.Action.RETRY) {
            retry(ledger, offset);
        } else {
            sendOn(ledger, offset, ledger.read(offset));
        }
    }

    private void delete(Taken taken) {
        context.witness().saw(Happening.DELETED, taken.spot(), actor, "");
        taken.ledger().release(taken.offset());
        done++;
    }

    private void retry(Ledger ledger, long offset) {
        if (!ledger.holds().isDelayed(offset)) {
            unfit++;
            return;
        }
        Entry entry = ledger.read(offset);
        ledger.holds().lift(offset, entry);
        ledger.place(offset, entry, 0);
        context.witness().saw(Happening.RETURNED, ledger.spot(offset), actor, "its delay was ended early");
        done++;
    }

    private void sendOn(Ledger ledger, long offset, Entry entry) {
        Envelope envelope = entry.message().envelope();
        boolean redrives = request.action() == Repair.Action.REDRIVE;
        List<Target> targets =
                redrives && Failures.isDeadLetter(envelope) ? revival.targetsFor(ledger, envelope, null) : destination;
        Queue full = Revival.firstFull(targets, entry.message());
        if (targets.isEmpty()) {
            unfit++;
        } else if (full != null) {
            obstacle = full.describe() + " is full";
        } else {
            if (redrives) {
                revival.send(seize(ledger, offset, entry), targets, actor);
            } else {
                move(ledger, offset, entry, targets.get(0));
            }
            spend(targets.size() * DeadLetters.cost(entry.message()));
            done++;
        }
    }

    /** It keeps its history, and what is left of its delay. */
    private void move(Ledger ledger, long offset, Entry entry, Target target) {
        long dueMillis = ledger.isWaiting(offset) ? 0 : ledger.holds().dueMillis(offset, entry);
        Delay delay = dueMillis > context.nowMillis() ? Delay.after(dueMillis - context.nowMillis()) : Delay.NONE;
        Taken taken = seize(ledger, offset, entry);
        Message message = Failures.withError(taken);
        ledger.release(offset);
        Spot spot = target.append(
                new Entry(context.nowMillis(), new Message(message.envelope().withDelay(delay), message.body())));
        context.witness().moved(Happening.MOVED, actor, message, taken.spot(), List.of(spot), "");
    }

    /** Takes a message that no receiver has, from wherever it stands. */
    private static Taken seize(Ledger ledger, long offset, Entry entry) {
        if (ledger.isWaiting(offset)) {
            return ledger.take(offset, entry);
        }
        if (ledger.holds().isDelayed(offset)) {
            ledger.holds().lift(offset, entry);
        } else {
            ledger.lines().stepOut(offset, entry);
        }
        return ledger.taken(offset, entry);
    }

    private void spend(int units) {
        work += units;
        context.spendWork(units);
    }
}
