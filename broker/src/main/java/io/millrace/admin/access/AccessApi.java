package io.millrace.admin.access;

import static io.netty.handler.codec.http.HttpMethod.GET;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.Broker;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Response;
import io.millrace.admin.Routes;
import io.millrace.admin.management.ManagementApi;
import io.millrace.engine.command.access.Tag;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Adds the routes of this package. Each sees all that was confirmed on any node before its request. */
public final class AccessApi {
    private final Routes routes;
    private final ManagementApi management;
    private final Supplier<Broker> started;

    private AccessApi(Routes routes, Supplier<Broker> started, ManagementApi management) {
        this.management = management;
        this.routes = routes;
        this.started = started;
    }

    public static void addTo(Routes routes, Supplier<Broker> started, ManagementApi management) {
        AccessApi api = new AccessApi(routes, started, management);
        UserRoutes.addTo(api);
        HostRoutes.addTo(api);
        PermissionRoutes.addTo(api);
        LimitRoutes.addTo(api);
    }

    void show(String path, Function<Inquiry, JsonNode> view) {
        show(path, Tag.ADMINISTRATOR, view);
    }

    void show(String path, Tag tag, Function<Inquiry, JsonNode> view) {
        serve(GET, path, tag, inquiry -> answer(inquiry, view.apply(inquiry)));
    }

    /** The same for one virtual host or a list of them, to which it adds their counts of messages. */
    void showHosts(String path, Tag tag, Function<Inquiry, JsonNode> view) {
        serve(GET, path, tag, inquiry -> {
            JsonNode json = view.apply(inquiry);
            return management
                    .withTotals(inquiry.request(), inquiry.directory(), objectsOf(json))
                    .thenCompose(done -> answer(inquiry, json));
        });
    }

    void change(HttpMethod method, String path, Function<Inquiry, CompletableFuture<Response>> action) {
        serve(method, path, Tag.ADMINISTRATOR, action);
    }

    private CompletableFuture<Response> answer(Inquiry inquiry, JsonNode json) {
        return json.isArray()
                ? management.list(inquiry.request(), inquiry.directory(), objectsOf(json))
                : completedFuture(Response.ok(json.toString()));
    }

    private static List<ObjectNode> objectsOf(JsonNode json) {
        return json.isArray() ? json.valueStream().map(ObjectNode.class::cast).toList() : List.of((ObjectNode) json);
    }

    private void serve(HttpMethod method, String path, Tag tag, Function<Inquiry, CompletableFuture<Response>> action) {
        routes.guarded(
                method,
                "/api/" + path,
                tag,
                (request, parameters) -> request.sender()
                        .authenticator()
                        .current()
                        .thenComposeAsync(
                                directory -> {
                                    if (!directory.isSeeded()) {
                                        throw new HttpRefusal(
                                                HttpResponseStatus.SERVICE_UNAVAILABLE, "the node is starting");
                                    }
                                    return action.apply(new Inquiry(request, parameters, directory, started.get()));
                                },
                                routes.worker()));
    }
}
