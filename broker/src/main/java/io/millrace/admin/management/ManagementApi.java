package io.millrace.admin.management;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.Broker;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Response;
import io.millrace.admin.Routes;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.view.Directory;
import io.millrace.node.Authenticator;
import io.millrace.node.ClusterControl;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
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

    /** Each supplier refuses the request while the node is starting. */
    public ManagementApi(
            Routes routes, Supplier<Broker> broker, Supplier<ClusterControl> cluster, Supplier<ServerFacts> facts) {
        this.routes = routes;
        this.broker = broker;
        this.cluster = cluster;
        this.facts = facts;
    }

    /** The importer reads files of definitions, which takes long if they have passwords to hash. */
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
        UserRoutes.addTo(this);
        HostRoutes.addTo(this);
        PermissionRoutes.addTo(this);
        LimitRoutes.addTo(this);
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

    /** For administrators: what the directory alone can tell, as an object or a list of them. */
    void show(String path, Function<Errand, JsonNode> view) {
        show(path, Tag.ADMINISTRATOR, view);
    }

    void show(String path, Tag tag, Function<Errand, JsonNode> view) {
        serve(HttpMethod.GET, path, tag, errand -> {
            JsonNode json = view.apply(errand);
            return json instanceof ObjectNode one
                    ? completedFuture(Listing.one(errand, one))
                    : Listing.of(
                            errand,
                            json.valueStream().map(ObjectNode.class::cast).toList());
        });
    }

    void administer(HttpMethod method, String path, Action action) {
        serve(method, path, Tag.ADMINISTRATOR, action);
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
                                directory -> action.apply(new Errand(this, request, parameters, seeded(directory))),
                                worker()));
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

    private static Directory seeded(Directory directory) {
        if (!directory.isSeeded()) {
            throw new HttpRefusal(HttpResponseStatus.SERVICE_UNAVAILABLE, "the node is starting");
        }
        return directory;
    }
}
