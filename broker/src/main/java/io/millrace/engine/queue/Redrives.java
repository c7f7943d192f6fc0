package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.ALREADY_EXISTS;
import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.engine.command.queue.CancelRedrive;
import io.millrace.engine.command.queue.RedriveStatus;
import io.millrace.engine.command.queue.StartRedrive;
import io.millrace.engine.core.Context;
import io.millrace.message.Delay;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The latest redrives of one queue. Only the newest can be under way. */
final class Redrives {
    private static final int KEPT = 10;
    private static final int MAX_CONDITIONS = 32;
    private static final long MIN_PERIOD_MILLIS = 1_000;

    private final Context context;
    private final Queue queue;

    /** The newest first. */
    private final ArrayDeque<Redrive> latest = new ArrayDeque<>(0);

    Redrives(Context context, Queue queue) {
        this.context = context;
        this.queue = queue;
    }

    RedriveStatus start(StartRedrive plan) {
        check(plan);
        if (current() != null) {
            throw ALREADY_EXISTS.because(queue.describe() + " has a redrive already; cancel that one first");
        }
        if (latest.size() == KEPT) {
            latest.removeLast().delete();
        }
        adopt(new Redrive(context, queue, plan));
        return latest.getFirst().status();
    }

    RedriveStatus cancel(long id) {
        Redrive current = current();
        if (current == null || (id != CancelRedrive.CURRENT && id != current.id())) {
            throw NOT_FOUND.because("no such redrive is under way for " + queue.describe());
        }
        current.cancel();
        return current.status();
    }

    List<RedriveStatus> list() {
        return latest.stream().map(Redrive::status).toList();
    }

    void adopt(Redrive newest) {
        latest.addFirst(newest);
    }

    void onWaiting(int level, long offset) {
        Redrive current = current();
        if (current != null) {
            current.onWaiting(level, offset);
        }
    }

    void delete() {
        latest.forEach(Redrive::delete);
    }

    private @Nullable Redrive current() {
        Redrive newest = latest.peekFirst();
        return newest == null || newest.hasEnded() ? null : newest;
    }

    private void check(StartRedrive plan) {
        if (plan.perSecond() < 0 || plan.maxRounds() < 0) {
            throw PRECONDITION_FAILED.because("neither the rate nor the rounds of a redrive can be negative");
        }
        if (plan.everyMillis() != 0
                && (plan.everyMillis() < MIN_PERIOD_MILLIS || plan.everyMillis() > Delay.MAX_MILLIS)) {
            throw PRECONDITION_FAILED.because("the period of a redrive must be from a second to a year");
        }
        if (plan.filter().size() > MAX_CONDITIONS) {
            throw PRECONDITION_FAILED.because("a redrive's filter has " + MAX_CONDITIONS + " headers at most");
        }
        String destination = plan.destination();
        if (queue.name().equals(destination)) {
            throw PRECONDITION_FAILED.because(queue.describe() + " cannot be redriven into itself");
        }
        if (destination != null && queue.host().findTarget(destination) == null) {
            throw NOT_FOUND.because("no " + queue.host().describeQueue(destination));
        }
    }
}
