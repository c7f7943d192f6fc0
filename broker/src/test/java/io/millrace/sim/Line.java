package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.SyncGroup;
import io.millrace.engine.command.queue.Borrow;
import io.millrace.node.Admission;
import io.millrace.node.Caller;
import io.millrace.node.Node;
import io.millrace.store.disk.DamageException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A client's connection for calls and queries, through the real {@link Caller}. It sees results only after a wake-up. */
final class Line {
    /** @param isExcused whether it may still be waiting once the nodes have nothing to do */
    private record Wait(Object what, BooleanSupplier isExcused) {}

    private final String user;
    private final History history;
    private final InlineThread thread = new InlineThread();
    private final Caller caller;
    private final List<Wait> waits = new ArrayList<>();
    private final ArrayDeque<Runnable> results = new ArrayDeque<>();
    private boolean woken;

    Line(Node node, String host, String user, History history) {
        this.user = user;
        this.history = history;
        this.caller = new Caller(node, new Connect(host, user), thread, () -> woken = true);
    }

    Caller caller() {
        return caller;
    }

    void call(Request<?> request) {
        call(request, reply -> {});
    }

    /** The reply may be a {@link Refusal}. */
    void call(Request<?> request, Consumer<Reply> then) {
        // These wait for the other members, but only up to a deadline.
        BooleanSupplier isExcused =
                () -> (request instanceof JoinGroup || request instanceof SyncGroup) && history.hasTimers();
        CompletableFuture<Reply> reply = (request instanceof Borrow
                        ? caller.call(request, new ArrayList<>())
                        : caller.call(request))
                .handle(Line::replyOrRefusal);
        await(request, reply, isExcused, heard -> {
            history.audience().hearReply(user, heard);
            then.accept(heard);
        });
    }

    <T> void await(Object what, CompletableFuture<T> future, BooleanSupplier isExcused, Consumer<T> then) {
        Wait wait = new Wait(what, isExcused);
        waits.add(wait);
        var unused = future.whenComplete((result, failure) -> {
            woken = true;
            results.add(() -> {
                waits.remove(wait);
                if (failure == null) {
                    then.accept(result);
                } else if (!isFault(failure)) {
                    throw new AssertionError("this failed without cause: " + what, failure);
                }
            });
        });
    }

    void endLongPolls() {
        thread.runTimers();
    }

    boolean mayWrite() {
        return caller.link().admission() == Admission.OPEN && !caller.link().isCongested();
    }

    /** Returns whether it had reason to look. */
    boolean read() {
        if (!woken) {
            return false;
        }
        woken = false;
        caller.takeAnswers();
        while (!results.isEmpty()) {
            results.remove().run();
        }
        caller.link().flush();
        return true;
    }

    void requireAllHeard() {
        waits.forEach(wait -> check(wait.isExcused().getAsBoolean(), "a client waits in vain", user, wait.what()));
        history.audience().requireAllRepliesHeardBy(user);
    }

    private boolean isFault(Throwable failure) {
        return caller.link().lostBecause() != null
                || failure.getCause() instanceof DamageException
                || failure.getCause() instanceof UncheckedIOException;
    }

    private static Reply replyOrRefusal(Reply reply, Throwable failure) {
        if (failure != null && !(failure instanceof RefusedException)) {
            throw new CompletionException(failure);
        }
        return failure instanceof RefusedException refused ? refused.refusal() : reply;
    }
}
