package io.millrace.admin.management;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.Broker;
import io.millrace.admin.Request;
import io.millrace.admin.Response;
import io.millrace.admin.Routes;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.view.Directory;
import io.millrace.node.Authenticator;
import io.millrace.node.ClusterControl;
import io.netty.handler.codec.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Adds the routes of this package. Each sees all that was confirmed on any node before its request. */
public final class ManagementApi {
    /** A parsed document takes about ten times its size. */
    static final int MAX_BODY_BYTES =
            (int) Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 24);

    interface Action {
        CompletableFuture<Response> apply(Errand errand);
    }

    private final Routes routes;
    private final Supplier<Broker> broker;
    private final Supplier<ClusterControl> cluster;
    private final Supplier<ServerFacts> facts;
    private final Map<String, ParameterComponent> components = new ConcurrentHashMap<>();

    /** For the long answers that are being put together. */
    private final Semaphore freeAnswerBytes =
            new Semaphore((int) Math.min(1 << 29, Runtime.getRuntime().maxMemory() / 8));

    /** Each supplier refuses the request while the node is starting. */
    public ManagementApi(
            Routes routes, Supplier<Broker> broker, Supplier<ClusterControl> cluster, Supplier<ServerFacts> facts) {
        this.routes = routes;
        this.broker = broker;
        this.cluster = cluster;
        this.facts = facts;
    }

    /** The importer reads files of definitions, which takes long if they have passwords to hash */
    public void addRoutes(Executor importer) {
        OverviewRoutes.addTo(this);
        HealthRoutes.addTo(this);
        QueueRoutes.addTo(this);
        ExchangeRoutes.addTo(this);
        BindingRoutes.addTo(this);
        MessageRoutes.addTo(this);
        ConnectionRoutes.addTo(this);
        PolicyRoutes.addTo(this);
        ParameterRoutes.addTo(this);
        DefinitionRoutes.addTo(this, importer);
    }

    public void register(ParameterComponent component) {
        components.put(component.name(), component);
    }

    /**
     * Imports a file with the broker's own rights. The future gives what was left out, and why; a fault is an {@link
     * IllegalArgumentException} that says where.
     *
     * @param administrator the user in the settings, who is taken to have set the file's parameters
     * @param keepsLogin whether the settings, and not the file, decide that user's password and tags
     */
    public CompletableFuture<List<String>> importAtStart(
            byte[] file, Authenticator authenticator, String administrator, boolean keepsLogin) {
        return new Import(file, components, authenticator).atStart(broker.get(), administrator, keepsLogin);
    }

    /** Answers with a list that the query may filter, sort, page or cut to some columns. */
    public CompletableFuture<Response> list(Request request, Directory directory, List<ObjectNode> all) {
        return Listing.of(
                new Errand(this, request, Map.of(), directory),
                all,
                each -> each.path("name").asText(),
                each -> each);
    }

    /** Adds their counts of messages and their rates to these descriptions of virtual hosts, and returns them. */
    public CompletableFuture<List<ObjectNode>> withTotals(
            Request request, Directory directory, List<ObjectNode> hosts) {
        Errand errand = new Errand(this, request, Map.of(), directory);
        return Totals.byHost(
                        errand,
                        hosts.stream().map(host -> host.path("name").asText()).toList())
                .thenApply(totals -> {
                    hosts.forEach(
                            host -> requireNonNull(totals.get(host.path("name").asText()))
                                    .putInto(host, host));
                    return hosts;
                });
    }

    void get(String path, Action action) {
        serve(HttpMethod.GET, path, Tag.MANAGEMENT, action);
    }

    void serve(HttpMethod method, String path, Tag tag, Action action) {
        serve(method, path, tag, 0, action);
    }

    void serve(HttpMethod method, String path, Tag tag, int maxBodyBytes, Action action) {
        routes.guarded(
                method,
                "/api/" + path,
                tag,
                maxBodyBytes,
                (request, parameters) -> request.sender()
                        .authenticator()
                        .current()
                        .thenComposeAsync(
                                directory -> action.apply(new Errand(this, request, parameters, directory)), worker()));
    }

    Executor worker() {
        return routes.worker();
    }

    Broker broker() {
        return broker.get();
    }

    ClusterControl cluster() {
        return cluster.get();
    }

    ServerFacts facts() {
        return facts.get();
    }

    Map<String, ParameterComponent> components() {
        return components;
    }

    Semaphore freeAnswerBytes() {
        return freeAnswerBytes;
    }
}
