package io.millrace.admin.access;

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
import java.util.function.Predicate;

/** The limits of users and of virtual hosts. */
final class LimitRoutes {
    private static final long NONE = -1;

    private LimitRoutes() {}

    static void addTo(AccessApi api) {
        api.show("user-limits", Tag.MANAGEMENT, LimitRoutes::ofUsers);
        api.show("user-limits/{user}", Tag.MANAGEMENT, LimitRoutes::ofUsers);
        api.change(PUT, "user-limits/{user}/{limit}", inquiry -> setForUser(inquiry, value(inquiry)));
        api.change(DELETE, "user-limits/{user}/{limit}", inquiry -> setForUser(inquiry, NONE));
        api.show("vhost-limits", Tag.MANAGEMENT, LimitRoutes::ofHosts);
        api.show("vhost-limits/{vhost}", Tag.MANAGEMENT, LimitRoutes::ofHosts);
        api.change(PUT, "vhost-limits/{vhost}/{limit}", inquiry -> setForHost(inquiry, value(inquiry)));
        api.change(DELETE, "vhost-limits/{vhost}/{limit}", inquiry -> setForHost(inquiry, NONE));
    }

    /** Only an administrator learns of other users. */
    private static ArrayNode ofUsers(Inquiry inquiry) {
        Request request = inquiry.request();
        String named = inquiry.parameters().get("user");
        if (named != null && !named.equals(request.user().name())) {
            request.rights(Connect.NO_HOST).require(Tag.ADMINISTRATOR);
        }
        return Shapes.array(inquiry.users()
                .filter(user -> !user.limits().values().isEmpty()
                        && (request.user().is(user) || request.has(Tag.ADMINISTRATOR)))
                .map(user -> Shapes.object().put("user", user.name()).set("value", Shapes.limits(user.limits()))));
    }

    private static ArrayNode ofHosts(Inquiry inquiry) {
        Predicate<String> isShown = inquiry.hosts().and(inquiry.request()::maySee);
        return Shapes.array(inquiry.directory().hosts().stream()
                .filter(host -> !host.limits().values().isEmpty() && isShown.test(host.name()))
                .map(host -> Shapes.object().put("vhost", host.name()).set("value", Shapes.limits(host.limits()))));
    }

    private static CompletableFuture<Response> setForUser(Inquiry inquiry, long value) {
        return inquiry.apply(new AccessChange.SetUserLimit(inquiry.parameter("user"), limit(inquiry), value));
    }

    private static CompletableFuture<Response> setForHost(Inquiry inquiry, long value) {
        return inquiry.apply(new AccessChange.SetHostLimit(inquiry.parameter("vhost"), limit(inquiry), value));
    }

    private static long value(Inquiry inquiry) {
        return inquiry.body().get("value").number();
    }

    private static Limit limit(Inquiry inquiry) {
        return Shapes.limit(new Part(Shapes.object(), "the limit"), inquiry.parameter("limit"));
    }
}
