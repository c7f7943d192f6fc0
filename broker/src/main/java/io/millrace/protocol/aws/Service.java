package io.millrace.protocol.aws;

import io.millrace.engine.command.Refusal;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One of AWS's APIs.
 *
 * @param name as in an ARN, and in a signature's scope
 * @param version of the API, as a Query request names it
 * @param namespace of its XML, or empty if it does not speak Query
 * @param jsonTarget what X-Amz-Target starts with, or null if it speaks only Query
 * @param errorOf words a refusal of the engine that an action has let through
 */
public record Service(
        String name,
        String version,
        String namespace,
        @Nullable String jsonTarget,
        Map<String, Action> actions,
        Function<Refusal, AwsException> errorOf) {

    /** It runs on the connection's thread, and refuses with an {@link AwsException}, thrown or in its future. */
    public interface Action {
        CompletableFuture<Result> serve(AwsRequest request);
    }

    boolean speaksQuery() {
        return !namespace.isEmpty();
    }
}
