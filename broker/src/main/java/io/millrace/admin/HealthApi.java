package io.millrace.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The probes. Liveness asks nothing of the node: restarting a process does not bring a majority back. */
final class HealthApi {
    private final Supplier<@Nullable String> whyNotReady;

    HealthApi(Supplier<@Nullable String> whyNotReady) {
        this.whyNotReady = whyNotReady;
    }

    void addTo(Routes routes) {
        routes.open(HttpMethod.GET, "/health/live", (request, parameters) -> completedFuture(ok()));
        routes.open(HttpMethod.GET, "/health/ready", (request, parameters) -> completedFuture(readiness()));
    }

    private Response readiness() {
        String reason = whyNotReady.get();
        return reason == null
                ? ok()
                : Response.json(
                        HttpResponseStatus.SERVICE_UNAVAILABLE,
                        "{\"status\":\"failed\",\"reason\":" + Response.quote(reason) + "}");
    }

    private static Response ok() {
        return Response.ok("{\"status\":\"ok\"}");
    }
}
