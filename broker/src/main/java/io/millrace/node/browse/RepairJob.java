package io.millrace.node.browse;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.queue.Ref;
import io.millrace.engine.command.queue.Repair;
import io.millrace.message.Excerpt;
import io.millrace.node.Caller;
import io.millrace.node.LinkLostException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Repairs the messages that match, or those that are named, with one command for each slice. It looks only at those that the queue
 * had when it began, so one that comes straight back stays. It lives in one node's memory; what it has done stays done.
 */
public final class RepairJob {
    private static final int MAX_PER_SLICE = 500;
    private static final int PACED_SLICES_PER_SECOND = 10;
    private static final Duration SEARCH_BETWEEN_SLICES = Duration.ofMillis(200);

    public enum State {
        RUNNING,
        COMPLETED,
        CANCELLED,
        FAILED
    }

    /**
     * What is to be done.
     *
     * @param filter null if only the refs are meant
     * @param perSecond 0 for as fast as it can
     */
    public record Plan(
            String queue,
            Repair.Action action,
            String destination,
            List<Ref> refs,
            @Nullable Filter filter,
            int perSecond) {}

    /**
     * How far it has come.
     *
     * @param reason why it failed
     */
    public record Progress(
            State state, String reason, long total, long examined, long done, long inFlight, long gone, long unfit) {
        private Progress with(State next, String why) {
            return new Progress(next, why, total, examined, done, inFlight, gone, unfit);
        }

        private Progress plus(Repair.Result slice, long nowExamined) {
            return new Progress(
                    state,
                    reason,
                    Math.max(total, nowExamined),
                    nowExamined,
                    done + slice.done(),
                    inFlight + slice.inFlight(),
                    gone + slice.gone(),
                    unfit + slice.unfit());
        }
    }

    private final Plan plan;
    private final Caller caller;
    private final ScheduledExecutorService thread;
    private final int sliceSize;
    private final ArrayDeque<Ref> waiting;
    private final CompletableFuture<Progress> ended = new CompletableFuture<>();
    private @Nullable Walk walk;
    private long queueId = Repair.ANY_QUEUE;
    private boolean goesOn;
    private volatile boolean isCancelled;
    private volatile Progress progress;

    /** @param thread the caller's, on which all but {@link #progress} and {@link #cancel} runs */
    public RepairJob(Plan plan, Caller caller, ScheduledExecutorService thread) {
        this.plan = plan;
        this.caller = caller;
        this.thread = thread;
        this.sliceSize = plan.perSecond() == 0
                ? MAX_PER_SLICE
                : Math.max(1, Math.min(plan.perSecond() / PACED_SLICES_PER_SECOND, MAX_PER_SLICE));
        this.waiting = new ArrayDeque<>(plan.refs());
        this.progress = new Progress(State.RUNNING, "", waiting.size(), 0, 0, 0, 0, 0);
    }

    /** Completes once it is under way. It fails, with nothing done, if the queue, the destination or a right is missing. */
    public CompletableFuture<RepairJob> start() {
        Filter filter = plan.filter();
        return caller.call(request(List.of()))
                .thenCompose(checked -> new Browser(caller.link(), plan.queue())
                        .walk(filter == null ? Set.of() : filter.states(), Browser.Scope.WHOLE))
                .thenApplyAsync(this::begin, thread);
    }

    public CompletableFuture<Progress> ended() {
        return ended;
    }

    public Progress progress() {
        return progress;
    }

    /** A slice that is under way is still carried out. */
    public void cancel() {
        isCancelled = true;
    }

    private RepairJob begin(Walk begun) {
        walk = begun;
        queueId = begun.shelf().id();
        goesOn = true;
        progress = new Progress(State.RUNNING, "", waiting.size() + begun.total(), 0, 0, 0, 0, 0);
        step();
        return this;
    }

    private void step() {
        Walk rest = requireNonNull(walk);
        if (waiting.isEmpty() && rest.position() == null) {
            end(State.COMPLETED, "");
        } else if (isCancelled) {
            end(State.CANCELLED, "");
        } else {
            long startNanos = System.nanoTime();
            var unused = search(rest)
                    .thenComposeAsync(searched -> repair(), thread)
                    .whenCompleteAsync(
                            (slice, failure) -> {
                                if (failure != null) {
                                    end(State.FAILED, explain(failure));
                                } else {
                                    afterSlice(slice, rest, startNanos);
                                }
                            },
                            thread);
        }
    }

    private CompletableFuture<Boolean> search(Walk rest) {
        if (!waiting.isEmpty()) {
            return CompletableFuture.completedFuture(false);
        }
        BiPredicate<Sighting, Excerpt> matcher = requireNonNull(plan.filter()).matcher();
        return rest.advance(SEARCH_BETWEEN_SLICES, (sighting, source) -> {
            if (matcher.test(sighting, source)) {
                waiting.add(sighting.ref());
            }
            return waiting.size() < sliceSize;
        });
    }

    private CompletableFuture<Repair.Result> repair() {
        return waiting.isEmpty()
                ? CompletableFuture.completedFuture(new Repair.Result(0, 0, 0, 0, ""))
                : caller.call(request(waiting.stream().limit(sliceSize).toList()));
    }

    private void afterSlice(Repair.Result slice, Walk rest, long startNanos) {
        for (int i = 0; i < slice.handled(); i++) {
            waiting.remove();
        }
        progress = progress.plus(slice, plan.refs().size() + rest.examined() - waiting.size());
        if (!slice.obstacle().isEmpty()) {
            end(State.FAILED, slice.obstacle());
            return;
        }
        boolean isPaced = plan.perSecond() > 0 && (!waiting.isEmpty() || rest.position() != null);
        long dueNanos = startNanos + (isPaced ? TimeUnit.SECONDS.toNanos(slice.done()) / plan.perSecond() : 0);
        var unused = thread.schedule(this::step, dueNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    }

    private Repair request(List<Ref> refs) {
        return new Repair(plan.queue(), queueId, plan.action(), plan.destination(), refs, goesOn);
    }

    private void end(State state, String reason) {
        progress = progress.with(state, reason);
        ended.complete(progress);
    }

    private static String explain(Throwable failure) {
        if (failure.getCause() instanceof RefusedException refused) {
            return refused.refusal().text();
        }
        return failure.getCause() instanceof LinkLostException
                ? "the node stopped serving"
                : String.valueOf(failure.getCause());
    }
}
