package io.millrace.federation;

import io.millrace.codec.Printable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A link that this node runs. It makes one attempt after another. */
final class Shovel {
    private static final Logger LOG = LoggerFactory.getLogger(Shovel.class);
    private static final int MAX_REASON_LENGTH = 500;

    private final Plan plan;
    private final Source source;
    private final Surroundings surroundings;
    private final Tally tally = new Tally();
    private @Nullable Attempt attempt;
    private int attempts;
    private int shownAttempt;
    private Report.State state = Report.State.STARTING;
    private String reason = "";
    private long sinceMillis;

    /** Of the messages after which it deletes itself. */
    private long remaining;

    /**
     * How many attempts in a row took messages and got none through. Each return counts toward a delivery limit at the source, so
     * the next attempt then takes one message alone, and waits longer.
     */
    private int fruitless;

    private boolean isStopped;

    Shovel(Plan plan, Surroundings surroundings) {
        this.plan = plan;
        this.source = new Source(plan);
        this.surroundings = surroundings;
        this.remaining = plan.definition().deleteAfter();
        this.sinceMillis = surroundings.node().wallMillis();
    }

    Plan plan() {
        return plan;
    }

    /** Whether it has moved all that it was set up for. */
    boolean isDone() {
        return remaining == 0 && attempt == null;
    }

    void start() {
        if (isStopped || remaining == 0) {
            return;
        }
        Attempt next = new Attempt(plan, source, surroundings, attempts, tally);
        attempt = next;
        var unused = next.over().thenAccept(failure -> onOver(next, failure.orElse(null)));
        int prefetch = plan.definition().prefetch();
        next.start(prefetch == 0 ? 0xFFFF : prefetch, waiting -> {
            remaining = remaining == Definition.QUEUE_LENGTH ? waiting : remaining;
            return fruitless > 0 ? Math.min(1, remaining) : remaining;
        });
    }

    CompletableFuture<?> stop() {
        isStopped = true;
        Attempt last = attempt;
        if (last == null) {
            return CompletableFuture.completedFuture(true);
        }
        last.stop();
        return last.over();
    }

    /** For a link that is gone for good: its own queue at the source would otherwise stay, and may fill, for ever. */
    CompletableFuture<?> dismantle() {
        if (plan.ownQueue().isEmpty()
                || surroundings.dialler().isGone(plan.definition().source().uri(attempts))) {
            return CompletableFuture.completedFuture(true);
        }
        String queue = Printable.of(plan.ownQueue());
        return new Attempt(plan, source, surroundings, attempts, tally)
                .dismantle()
                .handle((left, failure) -> {
                    if (failure != null) {
                        LOG.warn(
                                "The queue '{}' of {} could not be removed from its source; delete it there",
                                queue,
                                plan);
                    } else if (left > 0) {
                        LOG.warn(
                                "The queue '{}' of {} stays at its source, unbound, with {} messages",
                                queue,
                                plan,
                                left);
                    }
                    return true;
                });
    }

    Report report() {
        Attempt current = attempt;
        if (current != null && current.isRunning() && state != Report.State.RUNNING) {
            LOG.info("The {} runs", plan);
            enter(Report.State.RUNNING, "", current);
        }
        return new Report(
                state,
                reason,
                sinceMillis,
                shownAttempt,
                tally.forwarded(),
                tally.looped(),
                current == null ? 0 : current.pending(),
                current != null && current.isHeldUp());
    }

    private void onOver(Attempt ended, @Nullable String failure) {
        attempt = null;
        surroundings.onChange().run();
        if (remaining > 0 && remaining != Definition.NEVER) {
            remaining -= ended.settled();
        }
        if (ended.settled() > 0) {
            fruitless = 0;
        } else if (ended.pending() > 0) {
            fruitless++;
        }
        if (failure == null || isStopped) {
            surroundings.loop().execute(this::start);
            return;
        }
        String why = Printable.of(failure.substring(0, Math.min(failure.length(), MAX_REASON_LENGTH)));
        if (!why.equals(reason)) {
            LOG.warn("The {} is down, because of {}", plan, why);
            enter(Report.State.TERMINATED, why, ended);
        }
        attempts = (attempts + 1) & Integer.MAX_VALUE;
        long seconds = plan.definition().secondsBeforeRetry(fruitless);
        if (seconds > 0) {
            var unused = surroundings.loop().schedule(this::start, seconds, TimeUnit.SECONDS);
        }
    }

    private void enter(Report.State next, String why, Attempt by) {
        state = next;
        reason = why;
        shownAttempt = by.number();
        sinceMillis = surroundings.node().wallMillis();
    }
}
