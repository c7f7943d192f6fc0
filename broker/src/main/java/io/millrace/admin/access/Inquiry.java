package io.millrace.admin.access;

import static java.util.Objects.requireNonNull;

import io.millrace.admin.Broker;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Request;
import io.millrace.admin.Response;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.ChangeAccess;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.access.User;
import io.millrace.engine.view.Directory;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One request about access, with the directory as it stood when the request came. */
record Inquiry(Request request, Map<String, String> parameters, Directory directory, Broker broker) {
    String parameter(String name) {
        return requireNonNull(parameters.get(name));
    }

    Part body() {
        return Part.bodyOf(request);
    }

    /** The one that the path names. */
    User user() {
        User user = directory.user(parameter("user"));
        if (user == null) {
            throw notFound("user '" + parameter("user") + "'");
        }
        return user;
    }

    /** The one that the path names. */
    HostProfile host() {
        HostProfile host = directory.host(parameter("vhost"));
        if (host == null) {
            throw notFound("vhost '" + parameter("vhost") + "'");
        }
        return host;
    }

    /** The one that the path names, or else all. */
    Stream<User> users() {
        return parameters.containsKey("user") ? Stream.of(user()) : directory.users().stream();
    }

    /** Holds for the one that the path names, or else for all. */
    Predicate<String> hosts() {
        return parameters.containsKey("vhost") ? host().name()::equals : name -> true;
    }

    CompletableFuture<ChangeAccess.Result> change(List<AccessChange> changes) {
        return broker.ask(request, Connect.NO_HOST, caller -> caller.call(new ChangeAccess(changes)));
    }

    /** Answers 201 if a change made something new, and otherwise 204. */
    CompletableFuture<Response> apply(AccessChange... changes) {
        return change(List.of(changes))
                .thenApply(result -> result.created() == 0
                        ? Response.noContent()
                        : new Response(HttpResponseStatus.CREATED, Map.of(), new byte[0]));
    }

    static HttpRefusal notFound(String what) {
        return new HttpRefusal(HttpResponseStatus.NOT_FOUND, "there is no " + what);
    }
}
