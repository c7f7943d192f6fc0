package io.millrace.admin.management;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.Response;
import io.millrace.engine.command.Barrier;
import io.millrace.node.ClusterStatus;
import io.millrace.node.Node;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** RabbitMQ's health checks. Each answers 200, or 503 with the reason. */
final class HealthRoutes {
    private static final String CHECKS = "health/checks/";
    private static final List<String> UNITS = List.of("days", "weeks", "months", "years");

    private HealthRoutes() {}

    static void addTo(ManagementApi api) {
        add(api, errand -> checkAlarms(api.broker().node()), "alarms", "local-alarms");
        add(
                api,
                errand -> verdict(api.cluster().whyNotReady()),
                "virtual-hosts",
                "is-in-service",
                "ready-to-serve-clients",
                "metadata-store/initialized");
        add(api, errand -> checkQuorum(api.cluster().status()), "node-is-quorum-critical");
        add(api, HealthRoutes::checkPort, "port-listener/{port}");
        add(api, HealthRoutes::checkProtocols, "protocol-listener/{protocols}");
        add(api, HealthRoutes::checkCertificate, "certificate-expiration/{within}/{unit}");
        // A command that comes back has been through the journal, and in a cluster through a majority.
        api.get(
                "aliveness-test/{vhost}",
                errand -> errand.run(new Barrier()).thenApply(done -> Shapes.ok(verdict(null))));
    }

    /** What the node is so low on that publishers are blocked, or null. */
    static @Nullable String alarm(Node node) {
        return switch (node.admission()) {
            case LOW_ON_DISK -> "disk";
            case LOW_ON_MEMORY -> "memory";
            case OPEN, BUSY -> null;
        };
    }

    private static void add(ManagementApi api, Function<Errand, ObjectNode> check, String... names) {
        for (String name : names) {
            api.get(CHECKS + name, errand -> {
                ObjectNode result = check.apply(errand);
                return completedFuture(Response.json(
                        result.has("reason") ? HttpResponseStatus.SERVICE_UNAVAILABLE : HttpResponseStatus.OK,
                        result.toString()));
            });
        }
    }

    private static ObjectNode checkAlarms(Node node) {
        String alarm = alarm(node);
        if (alarm == null) {
            return verdict(null);
        }
        ObjectNode result = verdict("publishers are blocked for want of " + alarm);
        result.putArray("alarms")
                .addObject()
                .put("node", Shapes.nodeName(node.id()))
                .put("resource", alarm);
        return result;
    }

    private static ObjectNode checkQuorum(ClusterStatus status) {
        boolean isCritical = status.members().size() > 1
                && status.members().stream().anyMatch(member -> member.id() == status.node() && !member.safeToStop());
        return verdict(isCritical ? "without this node, no majority would be up to date" : null);
    }

    private static ObjectNode checkPort(Errand errand) {
        int port = (int) Input.of(errand.parameter("port"), "the port").number(0, 65_535);
        List<Integer> open = errand.api().facts().listeners().stream()
                .map(each -> each.address().getPort())
                .distinct()
                .toList();
        if (open.contains(port)) {
            return verdict(null).put("port", port);
        }
        ObjectNode result = verdict("No active listener").put("missing", port);
        open.forEach(result.putArray("ports")::add);
        return result;
    }

    private static ObjectNode checkProtocols(Errand errand) {
        List<String> open = errand.api().facts().listeners().stream()
                .map(ServerFacts.Listener::protocol)
                .distinct()
                .toList();
        List<String> missing = Stream.of(
                        errand.parameter("protocols").toLowerCase(Locale.ROOT).split(",", -1))
                .filter(name -> !open.contains(usualName(name)))
                .toList();
        ObjectNode result = verdict(missing.isEmpty() ? null : "No active listener");
        open.forEach(result.putArray("protocols")::add);
        if (!missing.isEmpty()) {
            missing.forEach(result.putArray("missing")::add);
        }
        return result;
    }

    private static String usualName(String protocol) {
        return protocol.replaceFirst("^amqp[-._0-9]+$", "amqp").replaceFirst("^(amqp|stomp)s$", "$1/ssl");
    }

    private static ObjectNode checkCertificate(Errand errand) {
        long count = Input.of(errand.parameter("within"), "the period").number(0, 100_000);
        String unit = Input.of(errand.parameter("unit"), "the unit").choice(UNITS);
        Instant limit = OffsetDateTime.now(ZoneOffset.UTC)
                .plus(count, ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT)))
                .toInstant();
        Instant expiry = errand.api().facts().certificateExpiry();
        return verdict(expiry != null && expiry.isBefore(limit) ? "the certificate expires at " + expiry : null);
    }

    private static ObjectNode verdict(@Nullable String fault) {
        return fault == null
                ? Shapes.object().put("status", "ok")
                : Shapes.object().put("status", "failed").put("reason", fault);
    }
}
