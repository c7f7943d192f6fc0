package io.millrace.admin.browse;

import io.millrace.admin.Broker;
import io.millrace.admin.QueueApi;
import io.millrace.admin.Response;
import io.millrace.admin.Routes;
import io.millrace.engine.command.access.Tag;
import io.netty.handler.codec.http.HttpMethod;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Adds this package's routes. */
public final class BrowseRoutes {
    interface Action {
        CompletableFuture<Response> apply(QueueCall call);
    }

    private final Routes routes;
    private final Supplier<Broker> started;
    private final Executor worker;

    private BrowseRoutes(Routes routes, Supplier<Broker> started, Executor worker) {
        this.routes = routes;
        this.started = started;
        this.worker = worker;
    }

    /** The worker writes the answers, which may be large. */
    public static void addTo(Routes routes, Supplier<Broker> started, Executor worker) {
        BrowseRoutes table = new BrowseRoutes(routes, started, worker);
        MessageApi.addTo(table);
        CauseApi.addTo(table);
        LoanApi.addTo(table);
        new RepairApi().addTo(table);
    }

    /** Below one queue's path. */
    void add(HttpMethod method, String part, Action action) {
        addAt(method, QueueApi.PATH + "{vhost}/{name}/" + part, action);
    }

    void addAt(HttpMethod method, String path, Action action) {
        routes.guarded(
                method,
                path,
                Tag.MANAGEMENT,
                (request, parameters) -> action.apply(new QueueCall(started.get(), worker, request, parameters)));
    }
}
