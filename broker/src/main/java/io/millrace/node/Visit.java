package io.millrace.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.command.Connect;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;

/** A client that lasts for one request. */
public final class Visit {
    private final Caller caller;
    private boolean ended;

    private Visit(Node node, Connect connect, ScheduledExecutorService thread) {
        this.caller = new Caller(node, connect, thread, () -> thread.execute(this::work));
    }

    /** From any thread. The request runs on the given one, which must be a single thread, once the client is admitted. */
    public static <T> CompletableFuture<T> make(
            Node node,
            Connect connect,
            ScheduledExecutorService thread,
            Function<Caller, CompletableFuture<T>> request) {
        return completedFuture(connect)
                .thenComposeAsync(same -> new Visit(node, connect, thread).make(request), thread);
    }

    private <T> CompletableFuture<T> make(Function<Caller, CompletableFuture<T>> request) {
        CompletableFuture<T> answer = caller.connected().thenCompose(connected -> request.apply(caller));
        work();
        return answer.whenComplete((result, failure) -> end());
    }

    private void work() {
        boolean isLost = caller.link().lostBecause() != null;
        caller.takeAnswers();
        if (isLost) {
            end();
        } else {
            caller.link().flush();
        }
    }

    private void end() {
        if (!ended) {
            ended = true;
            caller.close();
        }
    }
}
