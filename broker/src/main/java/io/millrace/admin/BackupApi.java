package io.millrace.admin;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.Request.CatchUp;
import io.millrace.node.Node;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Hands a checkpoint to {@code millrace backup}, a part at a time. */
public final class BackupApi {
    public static final String PATH = "/api/backups";

    private final Supplier<Broker> broker;

    BackupApi(Supplier<Broker> broker) {
        this.broker = broker;
    }

    void addTo(Routes routes) {
        routes.guarded(HttpMethod.POST, PATH, (request, parameters) -> begin(request));
        routes.guarded(
                HttpMethod.POST,
                PATH + "/{id}",
                (request, parameters) -> answer(
                        broker.get().node().backups().read(id(parameters), request.body()),
                        part -> new Response(
                                HttpResponseStatus.OK, Map.of("content-type", "application/octet-stream"), part)));
        routes.guarded(
                HttpMethod.DELETE,
                PATH + "/{id}",
                (request, parameters) ->
                        answer(broker.get().node().backups().end(id(parameters)), done -> Response.noContent()));
    }

    /** This replica may lag, so it first catches up with all that was confirmed anywhere. */
    private CompletableFuture<Response> begin(Request request) {
        Node node = broker.get().node();
        return broker.get()
                .ask(request, Connect.NO_HOST, caller -> caller.call(new CatchUp()))
                .thenCompose(caughtUp -> answer(node.backups().begin(), held -> {
                    node.activity().note(request.user().name(), "began a backup at batch " + held.batch());
                    return Response.json(
                            HttpResponseStatus.OK, "{\"id\":" + held.id() + ",\"batch\":" + held.batch() + "}");
                }));
    }

    private static <T> CompletableFuture<Response> answer(CompletableFuture<T> result, Function<T, Response> success) {
        return result.handle((value, failure) -> failure == null
                ? success.apply(value)
                : Response.error(
                        HttpResponseStatus.SERVICE_UNAVAILABLE,
                        failure instanceof RefusedException refused
                                ? refused.refusal().text()
                                : "the node has stopped serving"));
    }

    private static long id(Map<String, String> parameters) {
        String id = requireNonNull(parameters.get("id"));
        if (!id.matches("\\d{1,18}")) {
            throw new HttpRefusal(HttpResponseStatus.NOT_FOUND, "there is no such backup");
        }
        return Long.parseLong(id);
    }
}
