package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.millrace.admin.Response;
import io.millrace.engine.command.access.AccessChange;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Permissions, and topic permissions. */
final class PermissionRoutes {
    private static final String PLAIN = "permissions/{vhost}/{user}";
    private static final String TOPIC = "topic-" + PLAIN;

    private PermissionRoutes() {}

    static void addTo(ManagementApi api) {
        for (String scope : List.of("", "users/{user}/", "vhosts/{vhost}/")) {
            api.show(scope + "permissions", PermissionRoutes::plain);
            api.show(scope + "topic-permissions", PermissionRoutes::topics);
        }
        api.show(PLAIN, errand -> some(plain(errand)).get(0));
        api.administer(
                PUT,
                PLAIN,
                errand -> errand.apply(
                        AccessShapes.permission(grantee(errand), errand.parameter("vhost"), errand.body())));
        api.administer(DELETE, PLAIN, errand -> {
            some(plain(errand));
            return errand.apply(new AccessChange.SetPermission(errand.user().name(), errand.host(), null));
        });
        api.show(TOPIC, errand -> some(topics(errand)));
        api.administer(
                PUT,
                TOPIC,
                errand -> errand.apply(
                        AccessShapes.topicPermission(grantee(errand), errand.parameter("vhost"), errand.body())));
        api.administer(DELETE, TOPIC, PermissionRoutes::clearTopics);
        api.administer(DELETE, TOPIC + "/{exchange}", PermissionRoutes::clearTopics);
    }

    private static ArrayNode plain(Errand errand) {
        Predicate<String> hosts = Set.copyOf(errand.hosts())::contains;
        return Shapes.array(errand.users().flatMap(user -> AccessShapes.permissions(user, hosts)));
    }

    private static ArrayNode topics(Errand errand) {
        Predicate<String> hosts = Set.copyOf(errand.hosts())::contains;
        return Shapes.array(errand.users().flatMap(user -> AccessShapes.topicPermissions(user, hosts)));
    }

    private static CompletableFuture<Response> clearTopics(Errand errand) {
        some(topics(errand));
        return errand.apply(new AccessChange.ClearTopicPermission(
                errand.user().name(), errand.host(), errand.parameters().get("exchange")));
    }

    private static ArrayNode some(ArrayNode permissions) {
        if (permissions.isEmpty()) {
            throw Errand.notFound("such permission");
        }
        return permissions;
    }

    /** The status and the reason are RabbitMQ's, which tools wait on. */
    private static String grantee(Errand errand) {
        String user = errand.parameter("user");
        if (errand.directory().user(user) == null || errand.directory().host(errand.parameter("vhost")) == null) {
            throw Shapes.badRequest("vhost_or_user_not_found");
        }
        return user;
    }
}
