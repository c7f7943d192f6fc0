package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpMethod.GET;
import static io.netty.handler.codec.http.HttpMethod.PUT;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.OpenFiles;
import io.millrace.admin.Response;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.access.Tag;
import io.millrace.node.Admission;
import io.millrace.node.ClusterStatus;
import io.millrace.node.Node;
import io.netty.util.NetUtil;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The broker as a whole: totals, nodes and features. */
final class OverviewRoutes {
    static final List<String> EXCHANGE_TYPES =
            List.of("direct", "fanout", "headers", "topic", "x-consistent-hash", "x-delayed-message");

    /** RabbitMQ's flags for features that are here too, and always on. Clients look for them before they use one. */
    private static final List<String> FEATURE_FLAGS = List.of(
            "detailed_queues_endpoint",
            "drop_unroutable_metric",
            "empty_basic_get_metric",
            "implicit_default_bindings",
            "quorum_queue",
            "stream_queue",
            "user_limits",
            "virtual_host_metadata");

    private OverviewRoutes() {}

    static void addTo(ManagementApi api) {
        api.get("overview", OverviewRoutes::overview);
        api.get(
                "version",
                errand -> completedFuture(Shapes.ok(Shapes.text(api.facts().compatibleVersion()))));
        api.serve(GET, "nodes", Tag.MONITORING, errand -> Listing.of(errand, nodes(errand)));
        api.serve(GET, "nodes/{node}", Tag.MONITORING, OverviewRoutes::showNode);
        api.get(
                "feature-flags",
                errand -> Listing.of(errand, FEATURE_FLAGS, name -> name, OverviewRoutes::featureFlag));
        api.administer(PUT, "feature-flags/{name}/enable", errand -> {
            if (!FEATURE_FLAGS.contains(errand.parameter("name"))) {
                throw Shapes.badRequest("the feature flag '" + errand.parameter("name") + "' is not supported");
            }
            return completedFuture(Response.noContent());
        });
        // There is none of any of these.
        for (String path : List.of("deprecated-features", "deprecated-features/used", "extensions")) {
            api.get(path, errand -> completedFuture(Shapes.ok(Shapes.array(Stream.empty()))));
        }
    }

    static ObjectNode versions(ServerFacts facts) {
        return Shapes.object()
                .put("product_name", "Millrace")
                .put("product_version", facts.version())
                .put("rabbitmq_version", facts.compatibleVersion());
    }

    private static CompletableFuture<Response> overview(Errand errand) {
        ObjectNode json = describeServer(errand);
        ObjectNode objects = json.putObject("object_totals");
        return ParameterRoutes.clusterName(errand)
                .thenAccept(name -> json.put("cluster_name", name))
                .thenCompose(done -> Totals.of(errand, errand.hosts()))
                .thenAccept(totals -> {
                    totals.putObjects(objects);
                    totals.putInto(json, json.putObject("queue_totals"));
                })
                .thenCompose(done -> ConnectionRoutes.select(errand))
                .thenCompose(connections -> {
                    objects.put("connections", connections.size());
                    return ConnectionRoutes.channels(errand, connections);
                })
                .thenApply(channels -> {
                    objects.put("channels", channels.size());
                    return Listing.one(errand, json);
                });
    }

    private static ObjectNode describeServer(Errand errand) {
        ServerFacts facts = errand.api().facts();
        ObjectNode json = versions(facts)
                .put("management_version", facts.compatibleVersion())
                .put("node", errand.nodeName())
                .put("rates_mode", "basic")
                .put("disable_stats", false)
                .put("enable_queue_totals", true)
                .put("is_op_policy_updating_enabled", true)
                .put("default_queue_type", HostProfile.CLASSIC)
                .set("exchange_types", exchangeTypes());
        if (errand.request().has(Tag.MONITORING)) {
            json.set(
                    "listeners",
                    Shapes.array(facts.listeners().stream()
                            .map(listener -> Shapes.object()
                                    .put("node", errand.nodeName())
                                    .put("protocol", listener.protocol())
                                    .put(
                                            "ip_address",
                                            NetUtil.toAddressString(
                                                    listener.address().getAddress()))
                                    .put("port", listener.address().getPort())
                                    .put("tls", listener.secure()))));
        }
        return json;
    }

    private static CompletableFuture<Response> showNode(Errand errand) {
        String name = errand.parameter("node");
        return completedFuture(nodes(errand).stream()
                .filter(node -> node.path("name").asText().equals(name))
                .findFirst()
                .map(node -> Listing.one(errand, node))
                .orElseThrow(() -> Errand.notFound("node '" + name + "'")));
    }

    /** A node knows the memory and the disk only of itself. */
    private static List<ObjectNode> nodes(Errand errand) {
        ClusterStatus status = errand.api().cluster().status();
        List<ObjectNode> nodes = new ArrayList<>();
        for (ClusterStatus.Member member : status.members()) {
            ObjectNode json = Shapes.object()
                    .put("name", Shapes.nodeName(member.id()))
                    .put("type", "disc")
                    .put("running", member.role() != ClusterStatus.Role.UNREACHABLE)
                    .put("being_drained", false)
                    .put("role", member.role().name().toLowerCase(Locale.ROOT));
            json.putArray("partitions");
            nodes.add(member.id() == status.node() ? describeSelf(errand, json) : json);
        }
        return nodes;
    }

    private static ObjectNode describeSelf(Errand errand, ObjectNode json) {
        Runtime runtime = Runtime.getRuntime();
        Node node = errand.api().broker().node();
        ServerFacts facts = errand.api().facts();
        OpenFiles files = OpenFiles.count();
        // rabbitmqadmin refuses a node without these, which only Erlang has.
        json.put("run_queue", 0).put("proc_total", 0).putArray("enabled_plugins");
        return json.put("fd_used", files.used())
                .put("fd_total", files.limit())
                .put("os_pid", String.valueOf(ProcessHandle.current().pid()))
                .put("uptime", node.uptimeMillis())
                .put("processors", runtime.availableProcessors())
                .put("rates_mode", "basic")
                .put("rabbitmq_version", facts.compatibleVersion())
                .put("db_dir", facts.dataFolder().toString())
                .put("mem_used", runtime.totalMemory() - runtime.freeMemory())
                .put("mem_limit", runtime.maxMemory())
                .put("mem_alarm", node.admission() == Admission.LOW_ON_MEMORY)
                .put("disk_free", facts.dataFolder().toFile().getUsableSpace())
                .put("disk_free_limit", node.diskReserveBytes())
                .put("disk_free_alarm", node.admission() == Admission.LOW_ON_DISK)
                .set("exchange_types", exchangeTypes());
    }

    private static ArrayNode exchangeTypes() {
        return Shapes.array(EXCHANGE_TYPES.stream()
                .map(type -> Shapes.object()
                        .put("name", type)
                        .put("description", "The " + type + " exchange")
                        .put("enabled", true)));
    }

    private static ObjectNode featureFlag(String name) {
        return Shapes.object()
                .put("name", name)
                .put("desc", "Always on")
                .put("doc_url", "")
                .put("state", "enabled")
                .put("stability", "required")
                .put("provided_by", "millrace");
    }
}
