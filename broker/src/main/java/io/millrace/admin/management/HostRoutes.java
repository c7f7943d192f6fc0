package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.GET;
import static io.netty.handler.codec.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.Response;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.access.Permission;
import io.millrace.engine.command.access.Tag;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Virtual hosts. */
final class HostRoutes {
    private static final String HOST = "vhosts/{vhost}";

    private HostRoutes() {}

    static void addTo(ManagementApi api) {
        api.get("vhosts", errand -> describe(errand, errand.hosts()).thenCompose(all -> Listing.of(errand, all)));
        api.serve(
                GET,
                HOST,
                Tag.MONITORING,
                errand -> describe(errand, errand.hosts()).thenApply(all -> Listing.one(errand, all.get(0))));
        api.administer(PUT, HOST, HostRoutes::put);
        api.administer(DELETE, HOST, errand -> errand.apply(new AccessChange.DeleteHost(errand.parameter("vhost"))));
    }

    /** Their counts of messages take a walk over all their queues. */
    private static CompletableFuture<List<ObjectNode>> describe(Errand errand, List<String> hosts) {
        return Totals.byHost(errand, errand.isSet("disable_stats") ? List.of() : hosts)
                .thenApply(totals -> hosts.stream()
                        .map(name -> describe(errand.profile(name), totals.get(name)))
                        .toList());
    }

    private static ObjectNode describe(HostProfile host, @Nullable Totals totals) {
        ObjectNode json = AccessShapes.host(host)
                .put("protected_from_deletion", host.isFixed())
                .put("tracing", false);
        if (totals != null) {
            totals.putInto(json, json);
        }
        return json;
    }

    /** As in RabbitMQ, whoever makes one gets every right there. */
    private static CompletableFuture<Response> put(Errand errand) {
        String name = errand.newName("vhost");
        HostProfile known = errand.directory().host(name);
        HostProfile before = known == null ? new HostProfile(name) : known;
        Input body = errand.body();
        Input tracing = body.get("tracing");
        tracing.require(!tracing.flag(false), "is not supported; the activity log has the trace of each message");
        Input protection = body.get("protected_from_deletion");
        protection.require(
                before.isFixed() || !protection.flag(false),
                "is not supported; name the vhost in the setting virtual-hosts");
        AccessChange put = AccessShapes.host(before, body);
        return known != null
                ? errand.apply(put)
                : errand.apply(
                        put,
                        new AccessChange.SetPermission(errand.request().user().name(), name, Permission.FULL));
    }
}
