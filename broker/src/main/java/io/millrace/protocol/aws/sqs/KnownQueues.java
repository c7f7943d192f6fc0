package io.millrace.protocol.aws.sqs;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Service;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Remembers the queues in use, so that a request about messages costs one command and no query. The command names the
 * revision on which it rests. If that is out of date, or the request is refused before it has a command, it is served again.
 */
final class KnownQueues {
    private static final int MAX_QUEUES = 20_000;

    interface Action {
        CompletableFuture<Result> serve(AwsRequest request, SqsQueue queue);
    }

    private final Map<String, SqsQueue> queues = new ConcurrentHashMap<>();

    Service.Action serving(Action action) {
        return request -> serve(request, action);
    }

    private CompletableFuture<Result> serve(AwsRequest request, Action action) {
        String name = QueueNames.of(request);
        SqsQueue known = queues.get(name);
        if (known == null) {
            return serveAfresh(request, name, action);
        }
        try {
            return action.serve(request, known)
                    .exceptionallyCompose(failure -> SqsErrors.is(Refusal.Reason.NOT_FOUND, failure)
                            ? serveAfresh(request, name, action)
                            : CompletableFuture.failedFuture(failure));
        } catch (AwsException | RefusedException e) {
            return serveAfresh(request, name, action);
        }
    }

    private CompletableFuture<Result> serveAfresh(AwsRequest request, String name, Action action) {
        return QueueActions.definition(request, name).thenCompose(definition -> {
            if (queues.size() >= MAX_QUEUES) {
                queues.clear();
            }
            queues.put(name, SqsQueue.of(definition, definition.ref()));
            return action.serve(
                    request, SqsQueue.of(definition, definition.ref().atAnyRevision()));
        });
    }
}
