package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Response;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.view.Catalog;
import io.millrace.engine.view.ConsumerInfo;
import io.millrace.engine.view.Count;
import io.millrace.engine.view.HostCatalog;
import io.millrace.engine.view.QueueInfo;
import io.millrace.node.ClusterStatus;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Queues, and streams among them. */
final class QueueRoutes {
    static final String QUEUE = "queues/{vhost}/{queue}";

    private record Details(QueueInfo queue, List<ConsumerInfo> consumers) {}

    private QueueRoutes() {}

    static void addTo(ManagementApi api) {
        ManagementApi.Action list = QueueRoutes::list;
        api.get("queues", list);
        api.get("queues/detailed", list);
        api.get("queues/{vhost}", list);
        api.get(QUEUE, QueueRoutes::show);
        api.serve(PUT, QUEUE, Tag.MANAGEMENT, QueueRoutes::declare);
        api.serve(DELETE, QUEUE, Tag.MANAGEMENT, QueueRoutes::delete);
        api.serve(
                DELETE,
                QUEUE + "/contents",
                Tag.MANAGEMENT,
                errand -> errand.run(new PurgeQueue(errand.parameter("queue")))
                        .thenApply(purged -> Response.noContent()));
    }

    /** By virtual host and name. */
    static CompletableFuture<List<Hosted<String>>> names(Errand errand, List<String> hosts) {
        return errand.gather(hosts, HostCatalog::queueNames).thenApply(names -> {
            names.sort(Hosted.order(Comparator.<String>naturalOrder()));
            return names;
        });
    }

    static List<QueueInfo> lookUp(Catalog catalog, Hosted<String> name) {
        return name.lookUp(catalog, HostCatalog::queue);
    }

    static CompletableFuture<QueueInfo> find(Errand errand) {
        String name = errand.parameter("queue");
        return errand.find("queue '" + name + "'", host -> host.queue(name));
    }

    private static CompletableFuture<Response> list(Errand errand) {
        boolean withRates = !errand.isSet("disable_stats");
        ObjectNode placement = placement(errand);
        return names(errand, errand.hosts())
                .thenCompose(new Listing<Hosted<String>, QueueInfo>(
                        errand,
                        Hosted::value,
                        QueueRoutes::lookUp,
                        (name, queue) -> describe(name.host(), queue, placement, withRates))::answer);
    }

    private static CompletableFuture<Response> show(Errand errand) {
        String name = errand.parameter("queue");
        return errand.<Details>find("queue '" + name + "'", host -> {
                    QueueInfo queue = host.queue(name);
                    return queue == null ? null : new Details(queue, host.consumersOf(name));
                })
                .thenApply(found -> {
                    ObjectNode json =
                            describe(errand.host(), found.queue(), placement(errand), !errand.isSet("disable_stats"));
                    json.set(
                            "consumer_details",
                            Shapes.array(found.consumers().stream().map(ConnectionShapes::consumer)));
                    json.put("exclusive_consumer_tag", tagOf(found.consumers(), ConsumerInfo::exclusive));
                    json.put(
                            "single_active_consumer_tag",
                            tagOf(
                                    found.consumers(),
                                    consumer -> consumer.activity() == ConsumerInfo.Activity.SINGLE_ACTIVE));
                    return Listing.one(errand, json);
                });
    }

    private static CompletableFuture<Response> declare(Errand errand) {
        String name = errand.newName("queue");
        if (name.startsWith(Declarations.RESERVED_PREFIX)) {
            throw HttpRefusal.notAuthorised("queue name '" + name + "' contains reserved prefix 'amq.*'");
        }
        Input body = errand.body();
        body.get("exclusive")
                .require(!body.get("exclusive").flag(false), "needs a connection that lasts, which HTTP has not");
        DeclareQueue declaration = Declarations.queue(name, body, false);
        return errand.find("queue", host -> host.queue(name) != null)
                .thenCompose(existed -> errand.run(declaration).thenApply(done -> Shapes.put(existed)));
    }

    private static CompletableFuture<Response> delete(Errand errand) {
        DeleteQueue request =
                new DeleteQueue(errand.parameter("queue"), errand.isSet("if-unused"), errand.isSet("if-empty"));
        return find(errand).thenCompose(found -> errand.run(request)).thenApply(done -> Response.noContent());
    }

    /** All queues share one log, so each is where that is. */
    private static ObjectNode placement(Errand errand) {
        ClusterStatus status = errand.api().cluster().status();
        ObjectNode json = Shapes.object().put("node", errand.nodeName());
        if (status.leader() != 0) {
            json.put("leader", Shapes.nodeName(status.leader()));
        }
        ArrayNode members = json.putArray("members");
        ArrayNode online = json.putArray("online");
        for (ClusterStatus.Member member : status.members()) {
            if (member.votes()) {
                members.add(Shapes.nodeName(member.id()));
                if (member.role() != ClusterStatus.Role.UNREACHABLE) {
                    online.add(Shapes.nodeName(member.id()));
                }
            }
        }
        return json;
    }

    private static ObjectNode describe(String host, QueueInfo queue, ObjectNode placement, boolean withRates) {
        ObjectNode json = Declarations.queue(host, queue.declaration())
                .put("type", queue.type())
                .put("state", "running")
                .put("exclusive", queue.declaration().access() != DeclareQueue.Access.SHARED)
                .put("consumers", queue.consumers())
                .put("message_bytes_ready", queue.bytes());
        json.setAll(placement);
        PolicyRoutes.putNames(json, queue.ruling());
        json.set("effective_policy_definition", Shapes.fields(queue.ruling().definition()));
        Statistics.putDepth(json, queue.ready(), queue.unacknowledged());
        if (queue.isStream()) {
            json.put("partitions", queue.partitions());
        } else {
            json.put("messages_delayed", queue.delayed()).put("paused", queue.paused());
        }
        if (queue.deliveryLimit() >= 0) {
            json.put("delivery_limit", queue.deliveryLimit());
        } else if (queue.type().equals("quorum")) {
            json.put("delivery_limit", "unlimited");
        }
        putDetails(json, queue);
        if (withRates) {
            Statistics.putDepthRates(json, queue.traffic(), queue.isStream() ? Count.APPENDED : Count.ARRIVED);
            if (!queue.traffic().isEmpty()) {
                json.set("message_stats", Statistics.ofQueue(queue));
            }
        }
        return json;
    }

    static void putDetails(ObjectNode json, QueueInfo queue) {
        if (queue.details() != null) {
            json.set(queue.isStream() ? "settings" : "labels", Shapes.texts(queue.details()));
        }
    }

    private static @Nullable String tagOf(List<ConsumerInfo> consumers, Predicate<ConsumerInfo> which) {
        return consumers.stream()
                .filter(which)
                .map(ConsumerInfo::tag)
                .findFirst()
                .orElse(null);
    }
}
