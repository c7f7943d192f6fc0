package io.millrace.admin.access;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Response;
import io.millrace.engine.command.access.AccessChange;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Permissions, and topic permissions. */
final class PermissionRoutes {
    private static final String PLAIN = "permissions/{vhost}/{user}";
    private static final String TOPIC = "topic-" + PLAIN;

    private PermissionRoutes() {}

    static void addTo(AccessApi api) {
        for (String scope : List.of("", "users/{user}/", "vhosts/{vhost}/")) {
            api.show(scope + "permissions", PermissionRoutes::plain);
            api.show(scope + "topic-permissions", PermissionRoutes::topics);
        }
        api.show(PLAIN, inquiry -> some(plain(inquiry)).get(0));
        api.change(
                PUT,
                PLAIN,
                inquiry ->
                        inquiry.apply(Shapes.permission(grantee(inquiry), inquiry.parameter("vhost"), inquiry.body())));
        api.change(DELETE, PLAIN, inquiry -> {
            some(plain(inquiry));
            return inquiry.apply(new AccessChange.SetPermission(
                    inquiry.user().name(), inquiry.host().name(), null));
        });
        api.show(TOPIC, inquiry -> some(topics(inquiry)));
        api.change(
                PUT,
                TOPIC,
                inquiry -> inquiry.apply(
                        Shapes.topicPermission(grantee(inquiry), inquiry.parameter("vhost"), inquiry.body())));
        api.change(DELETE, TOPIC, PermissionRoutes::clearTopics);
        api.change(DELETE, TOPIC + "/{exchange}", PermissionRoutes::clearTopics);
    }

    private static ArrayNode plain(Inquiry inquiry) {
        Predicate<String> hosts = inquiry.hosts();
        return Shapes.array(inquiry.users().flatMap(user -> Shapes.permissions(user, hosts)));
    }

    private static ArrayNode topics(Inquiry inquiry) {
        Predicate<String> hosts = inquiry.hosts();
        return Shapes.array(inquiry.users().flatMap(user -> Shapes.topicPermissions(user, hosts)));
    }

    private static CompletableFuture<Response> clearTopics(Inquiry inquiry) {
        some(topics(inquiry));
        return inquiry.apply(new AccessChange.ClearTopicPermission(
                inquiry.user().name(),
                inquiry.host().name(),
                inquiry.parameters().get("exchange")));
    }

    private static ArrayNode some(ArrayNode permissions) {
        if (permissions.isEmpty()) {
            throw Inquiry.notFound("such permission");
        }
        return permissions;
    }

    /** The status and the reason are RabbitMQ's, which tools wait on. */
    private static String grantee(Inquiry inquiry) {
        String user = inquiry.parameter("user");
        if (inquiry.directory().user(user) == null || inquiry.directory().host(inquiry.parameter("vhost")) == null) {
            throw new HttpRefusal(HttpResponseStatus.BAD_REQUEST, "vhost_or_user_not_found");
        }
        return user;
    }
}
