package io.millrace.admin.access;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.Response;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.access.Permission;
import io.millrace.engine.command.access.Tag;
import java.util.concurrent.CompletableFuture;

/** Virtual hosts. */
final class HostRoutes {
    private static final String HOST = "vhosts/{vhost}";

    private HostRoutes() {}

    static void addTo(AccessApi api) {
        api.showHosts(
                "vhosts",
                Tag.MANAGEMENT,
                inquiry -> Shapes.array(inquiry.directory().hosts().stream()
                        .filter(host -> inquiry.request().maySee(host.name()))
                        .map(HostRoutes::describe)));
        api.showHosts(HOST, Tag.MONITORING, inquiry -> describe(inquiry.host()));
        api.change(PUT, HOST, HostRoutes::put);
        api.change(DELETE, HOST, inquiry -> inquiry.apply(new AccessChange.DeleteHost(inquiry.parameter("vhost"))));
    }

    private static ObjectNode describe(HostProfile host) {
        return Shapes.host(host).put("protected_from_deletion", host.isFixed()).put("tracing", false);
    }

    /** As in RabbitMQ, whoever makes one gets every right there. */
    private static CompletableFuture<Response> put(Inquiry inquiry) {
        String name = inquiry.parameter("vhost");
        Part body = inquiry.body();
        body.get("tracing")
                .require(
                        !body.get("tracing").node().asBoolean(),
                        "is not supported; the activity log has the trace of each message");
        AccessChange put = Shapes.host(name, body);
        return inquiry.directory().host(name) != null
                ? inquiry.apply(put)
                : inquiry.apply(
                        put,
                        new AccessChange.SetPermission(inquiry.request().user().name(), name, Permission.FULL));
    }
}
