package io.millrace.admin;

import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.RefusedException;
import io.millrace.node.Caller;
import io.millrace.node.LinkLostException;
import io.millrace.node.Node;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;

/** Takes an HTTP request to the engine, as a client that lasts for that one request. */
record Broker(Node node, ScheduledExecutorService thread) {
    /** A refusal fails the future with an {@link HttpRefusal}. */
    <T> CompletableFuture<T> ask(String virtualHost, Function<Caller, CompletableFuture<T>> request) {
        String whyNotReady = node.whyNotReady();
        if (whyNotReady != null) {
            throw new HttpRefusal(HttpResponseStatus.SERVICE_UNAVAILABLE, whyNotReady);
        }
        return CompletableFuture.completedFuture(virtualHost)
                .thenComposeAsync(host -> new Visit(this, host).make(request), thread)
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(explain(failure)));
    }

    private static Throwable explain(Throwable failure) {
        if (failure.getCause() instanceof RefusedException refused) {
            HttpResponseStatus status = switch (refused.refusal().reason()) {
                case NOT_FOUND, NOT_ALLOWED -> HttpResponseStatus.NOT_FOUND;
                case PRECONDITION_FAILED -> HttpResponseStatus.BAD_REQUEST;
                default -> HttpResponseStatus.CONFLICT;
            };
            return new HttpRefusal(status, refused.refusal().text());
        }
        return failure.getCause() instanceof LinkLostException
                ? new HttpRefusal(
                        HttpResponseStatus.SERVICE_UNAVAILABLE, "the node stopped serving, so the outcome is unknown")
                : failure;
    }

    private static final class Visit {
        private final Caller caller;
        private boolean ended;

        Visit(Broker broker, String virtualHost) {
            ScheduledExecutorService thread = broker.thread();
            this.caller = new Caller(
                    broker.node(), new Connect(virtualHost, "", "HTTP"), thread, () -> thread.execute(this::work));
        }

        <T> CompletableFuture<T> make(Function<Caller, CompletableFuture<T>> request) {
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
}
