package io.millrace.admin;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.RefusedException;
import io.millrace.node.Caller;
import io.millrace.node.LinkLostException;
import io.millrace.node.Node;
import io.millrace.node.Visit;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;

/** Takes an HTTP request to the engine, as a client that lasts for that one request. */
public record Broker(Node node, ScheduledExecutorService thread) {
    /**
     * Acts with the rights of the request's user. A refusal fails the future with an {@link HttpRefusal}.
     *
     * @param virtualHost or {@link Connect#NO_HOST}
     */
    public <T> CompletableFuture<T> ask(
            Request request, String virtualHost, Function<Caller, CompletableFuture<T>> work) {
        return ask(request.connect(virtualHost), work);
    }

    /** The same as any client, such as the broker itself. */
    public <T> CompletableFuture<T> ask(Connect client, Function<Caller, CompletableFuture<T>> work) {
        String whyNotReady = node.whyNotReady();
        if (whyNotReady != null) {
            throw new HttpRefusal(HttpResponseStatus.SERVICE_UNAVAILABLE, whyNotReady);
        }
        return Visit.make(node, client, thread, work)
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(explain(failure)));
    }

    private static Throwable explain(Throwable failure) {
        if (failure.getCause() instanceof RefusedException refused) {
            return HttpRefusal.of(refused.refusal());
        }
        return failure.getCause() instanceof LinkLostException
                ? new HttpRefusal(
                        HttpResponseStatus.SERVICE_UNAVAILABLE, "the node stopped serving, so the outcome is unknown")
                : failure;
    }
}
