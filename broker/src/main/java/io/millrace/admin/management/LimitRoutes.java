package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.millrace.admin.Request;
import io.millrace.admin.Response;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.Limit;
import io.millrace.engine.command.access.Tag;
import java.util.concurrent.CompletableFuture;

/** The limits of users and of virtual hosts. */
final class LimitRoutes {
    private static final long NONE = -1;

    private LimitRoutes() {}

    static void addTo(ManagementApi api) {
        api.show("user-limits", Tag.MANAGEMENT, LimitRoutes::ofUsers);
        api.show("user-limits/{user}", Tag.MANAGEMENT, LimitRoutes::ofUsers);
        api.administer(PUT, "user-limits/{user}/{limit}", errand -> setForUser(errand, value(errand)));
        api.administer(DELETE, "user-limits/{user}/{limit}", errand -> setForUser(errand, NONE));
        api.show("vhost-limits", Tag.MANAGEMENT, LimitRoutes::ofHosts);
        api.show("vhost-limits/{vhost}", Tag.MANAGEMENT, LimitRoutes::ofHosts);
        api.administer(PUT, "vhost-limits/{vhost}/{limit}", errand -> setForHost(errand, value(errand)));
        api.administer(DELETE, "vhost-limits/{vhost}/{limit}", errand -> setForHost(errand, NONE));
    }

    /** Only an administrator learns of other users. */
    private static ArrayNode ofUsers(Errand errand) {
        Request request = errand.request();
        String named = errand.parameters().get("user");
        if (named != null && !named.equals(request.user().name())) {
            request.rights(Connect.NO_HOST).require(Tag.ADMINISTRATOR);
        }
        return Shapes.array(errand.users()
                .filter(user -> !user.limits().values().isEmpty()
                        && (request.user().is(user) || request.has(Tag.ADMINISTRATOR)))
                .map(user ->
                        Shapes.object().put("user", user.name()).set("value", AccessShapes.limits(user.limits()))));
    }

    private static ArrayNode ofHosts(Errand errand) {
        return Shapes.array(errand.hosts().stream()
                .map(errand::profile)
                .filter(host -> !host.limits().values().isEmpty())
                .map(host ->
                        Shapes.object().put("vhost", host.name()).set("value", AccessShapes.limits(host.limits()))));
    }

    private static CompletableFuture<Response> setForUser(Errand errand, long value) {
        return errand.apply(new AccessChange.SetUserLimit(errand.parameter("user"), limit(errand), value));
    }

    private static CompletableFuture<Response> setForHost(Errand errand, long value) {
        return errand.apply(new AccessChange.SetHostLimit(errand.parameter("vhost"), limit(errand), value));
    }

    private static long value(Errand errand) {
        return AccessShapes.limitValue(errand.body().get("value"));
    }

    private static Limit limit(Errand errand) {
        return AccessShapes.limit(Input.of(errand.parameter("limit"), "the limit"));
    }
}
