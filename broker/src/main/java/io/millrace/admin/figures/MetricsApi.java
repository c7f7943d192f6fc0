package io.millrace.admin.figures;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.admin.OpenFiles;
import io.millrace.admin.Request;
import io.millrace.admin.Response;
import io.millrace.admin.Routes;
import io.millrace.admin.figures.Exposition.Series;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.view.Catalog;
import io.millrace.node.ClusterControl;
import io.millrace.node.ClusterStatus;
import io.millrace.node.Node;
import io.millrace.node.Resources;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** {@code /metrics}, for Prometheus. A metric that means what one of RabbitMQ's does has that name. */
public final class MetricsApi {
    private static final int DEFAULT_QUEUES = 1_000;
    private static final int MAX_QUEUES = 10_000;

    private final Supplier<Node> node;
    private final Supplier<ClusterControl> cluster;
    private final Executor worker;

    /** @param worker may be blocked */
    public MetricsApi(Supplier<Node> node, Supplier<ClusterControl> cluster, Executor worker) {
        this.node = node;
        this.cluster = cluster;
        this.worker = worker;
    }

    public void addTo(Routes routes) {
        add(routes, "/metrics", false);
        add(routes, "/metrics/per-object", true);
    }

    private void add(Routes routes, String path, boolean onEveryNode) {
        routes.guarded(
                HttpMethod.GET,
                path,
                Tag.MONITORING,
                (request, parameters) -> CompletableFuture.supplyAsync(() -> scrape(request, onEveryNode), worker));
    }

    private Response scrape(Request request, boolean onEveryNode) {
        long maxQueues = request.number("queues", 0, MAX_QUEUES).orElse(DEFAULT_QUEUES);
        Survey survey = new Survey(node.get(), request);
        ClusterStatus status = cluster.get().status();
        Exposition out = new Exposition();
        writeCluster(out.series(), survey.node(), status);
        writeResources(out.series(), Survey.await(survey.node().resources()));
        writeSockets(out.series(), survey.node());
        writeJvm(out.series());
        // Every node has every queue, and dashboards add the nodes up.
        if (onEveryNode || status.leader() == status.node()) {
            new HostMetrics(survey, out.series(), maxQueues).write();
        }
        return new Response(
                HttpResponseStatus.OK,
                Map.of("content-type", Exposition.CONTENT_TYPE),
                out.text().getBytes(UTF_8));
    }

    private static void writeCluster(Series all, Node node, ClusterStatus status) {
        all.with("rabbitmq_node", "millrace@" + status.node())
                .with("rabbitmq_cluster", "millrace-" + Long.toHexString(node.identity()))
                .with("rabbitmq_endpoint", "per-object")
                .gauge("rabbitmq_identity_info", "The node and its cluster, by which dashboards select", 1);
        all.flag("millrace_ready", "Whether this node takes clients", node.whyNotReady() == null)
                .flag("millrace_leader", "Whether this node leads", status.leader() == status.node())
                .gauge(
                        "millrace_cluster_members",
                        "Nodes that this one knows",
                        status.members().size())
                .gauge(
                        "millrace_cluster_members_ready",
                        "Those that take clients",
                        status.members().stream()
                                .filter(ClusterStatus.Member::ready)
                                .count());
    }

    private static void writeResources(Series all, Resources resources) {
        all.gauge(
                        "rabbitmq_disk_space_available_bytes",
                        "Free space on the data folder's disk",
                        resources.freeDiskBytes())
                .gauge(
                        "rabbitmq_disk_space_available_limit_bytes",
                        "Below this, publishers are blocked",
                        resources.diskReserveBytes())
                .flag(
                        "rabbitmq_alarms_free_disk_space_watermark",
                        "Whether publishers are blocked for lack of disk",
                        resources.isDiskLow())
                .flag(
                        "rabbitmq_alarms_memory_used_watermark",
                        "Whether publishers are blocked for lack of memory",
                        resources.isMemoryLow());
    }

    private static void writeSockets(Series all, Node node) {
        OpenFiles files = OpenFiles.count();
        long connections = Survey.await(node.survey(Catalog::clients)).stream()
                .filter(client -> client.node() == node.id())
                .count();
        all.gauge("rabbitmq_connections", "Connections to this node, of all protocols", connections)
                .gauge("rabbitmq_process_open_fds", "Open files and sockets", files.used())
                .gauge("rabbitmq_process_max_fds", "The most that it may have", files.limit());
    }

    private static void writeJvm(Series all) {
        Runtime runtime = Runtime.getRuntime();
        all.with("area", "heap")
                .gauge(
                        "jvm_memory_used_bytes",
                        "Memory in use, garbage included",
                        runtime.totalMemory() - runtime.freeMemory())
                .gauge("jvm_memory_max_bytes", "The most that it may use", runtime.maxMemory());
        all.gauge(
                "process_start_time_seconds",
                "When the process started, in Unix time",
                ManagementFactory.getRuntimeMXBean().getStartTime() / 1000);
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            all.with("gc", collector.getName())
                    .counter(
                            "jvm_gc_seconds_total",
                            "Time spent collecting garbage",
                            collector.getCollectionTime() / 1000.0);
        }
    }
}
