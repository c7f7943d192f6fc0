package io.millrace.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.admin.browse.BrowseRoutes;
import io.millrace.admin.figures.FiguresApi;
import io.millrace.admin.figures.MetricsApi;
import io.millrace.admin.management.ManagementApi;
import io.millrace.admin.management.ParameterComponent;
import io.millrace.admin.management.ServerFacts;
import io.millrace.engine.command.access.Tag;
import io.millrace.node.Authenticator;
import io.millrace.node.ClusterControl;
import io.millrace.node.Node;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.stream.ChunkedWriteHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The HTTP port. It serves before there is a node, so that a long recovery does not look like a dead process. */
public final class AdminServer {
    private final HttpLimits limits;
    private final Semaphore freeConnections;
    private final Semaphore freeBodyBytes = new Semaphore(HttpLimits.MAX_LARGE_BODY_BYTES);
    private final AtomicLong freeAnswerBytes;
    private final Authenticator authenticator;
    private final Routes routes;
    private final ManagementApi management;
    private volatile @Nullable ServerFacts facts;
    private volatile @Nullable ClusterControl cluster;
    private volatile @Nullable Broker broker;

    public AdminServer(Authenticator authenticator) {
        this(authenticator, HttpLimits.STANDARD);
    }

    AdminServer(Authenticator authenticator, HttpLimits limits) {
        this.limits = limits;
        this.freeConnections = new Semaphore(limits.maxConnections());
        this.freeAnswerBytes = new AtomicLong(limits.maxAnswerBytes());
        this.authenticator = authenticator;
        Logins logins = new Logins(authenticator);
        Executor worker = worker("millrace-http");
        this.routes = new Routes(logins, worker);
        new LoginApi(logins, worker).addTo(routes);

        this.management =
                new ManagementApi(routes, () -> started(broker), () -> started(cluster), () -> started(facts));

        management.addRoutes(workers(1, "millrace-import"));
        routes.guarded(
                HttpMethod.GET,
                "/api/openapi.json",
                Tag.MANAGEMENT,
                (request, parameters) -> completedFuture(Response.ok(OpenApi.describe())));
        new HealthApi(this::whyNotReady).addTo(routes);
        new ConsoleFiles(worker("millrace-console")).addTo(routes);
        new ClusterApi(() -> started(cluster)).addTo(routes);
        new BackupApi(() -> started(broker)).addTo(routes);
        new FiguresApi(() -> started(broker).node(), worker("millrace-figures")).addTo(routes);
        new MetricsApi(() -> started(broker).node(), () -> started(cluster), worker("millrace-metrics")).addTo(routes);
        new QueueApi(() -> started(broker)).addTo(routes);
        BrowseRoutes.addTo(routes, () -> started(broker), worker("millrace-browse"));
        new TraceApi(() -> started(broker), worker("millrace-search")).addTo(routes);
    }

    /** Until this is called, the node is reported to be starting. */
    public void attach(ClusterControl cluster) {
        this.cluster = cluster;
    }

    /** Opens the routes that call the engine. Their work runs on the given thread, which must be a single one. */
    public void attach(Node node, ScheduledExecutorService thread) {
        this.broker = new Broker(node, thread);
    }

    public void attach(ServerFacts server) {
        this.facts = server;
    }

    public ManagementApi management() {
        return management;
    }

    /** From now on, parameters may be set for it. */
    public void register(ParameterComponent component) {
        management.register(component);
    }

    /** Throws an {@link HttpRefusal} while the node is starting. */
    public Broker broker() {
        return started(broker);
    }

    public Routes routes() {
        return routes;
    }

    /** Takes a new socket, which must allow half-closure. */
    public void accept(Channel socket) {
        if (!freeConnections.tryAcquire()) {
            var unused = socket.close();
            return;
        }
        socket.closeFuture().addListener(closed -> freeConnections.release());
        AnswerRoom room = new AnswerRoom(freeAnswerBytes);
        socket.pipeline()
                .addLast(
                        new HttpResponseEncoder(),
                        new ChunkedWriteHandler(),
                        RequestGatherer.decoder(limits),
                        new RequestGatherer(limits, routes, Sender.at(socket, authenticator, room), freeBodyBytes),
                        new HttpConnection(routes, limits, room));
    }

    private @Nullable String whyNotReady() {
        ClusterControl started = cluster;
        return started == null ? "starting" : started.whyNotReady();
    }

    private static <T> T started(@Nullable T started) {
        if (started == null) {
            throw new HttpRefusal(HttpResponseStatus.SERVICE_UNAVAILABLE, "the node is starting");
        }
        return started;
    }

    /** It has two threads, so that one long request holds up no other. */
    private Executor worker(String name) {
        return workers(2, name);
    }

    /** They live only while there is work, so nothing has to stop them. */
    private Executor workers(int count, String name) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                count,
                count,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(limits.maxConnections()),
                new DefaultThreadFactory(name, true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
