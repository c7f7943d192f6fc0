package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;
import static java.util.Objects.requireNonNull;

import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Request;
import io.millrace.admin.Response;
import io.millrace.admin.Slice;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.ChangeAccess;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.access.User;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.Catalog;
import io.millrace.engine.view.Directory;
import io.millrace.engine.view.HostCatalog;
import io.millrace.node.Caller;
import io.millrace.node.LinkLostException;
import io.millrace.node.access.Rights;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request, and its ways to the engine. Every future here completes on the worker, where JSON holds up no messages. */
record Errand(ManagementApi api, Request request, Map<String, String> parameters, Directory directory) {

    String parameter(String name) {
        return requireNonNull(parameters.get(name));
    }

    /** One from the path that is to name something new. */
    String newName(String parameter) {
        return Input.of(parameter(parameter), "the " + parameter + " in the path")
                .name();
    }

    /** The path spells the default exchange as permissions do. */
    String exchange(String parameter) {
        return parameter(parameter).equals(Rights.DEFAULT_EXCHANGE) ? "" : parameter(parameter);
    }

    boolean isSet(String query) {
        return "true".equals(request.parameter(query));
    }

    Input body() {
        return Input.ofBody(request.body());
    }

    /** The one that the path names, which its user may see. */
    String host() {
        String name = parameter("vhost");
        if (directory.host(name) == null) {
            throw notFound("vhost '" + name + "'");
        }
        if (!request.maySee(name)) {
            throw HttpRefusal.notAuthorised(
                    "user '" + request.user().name() + "' has no access to vhost '" + name + "'");
        }
        return name;
    }

    /** The same, or without one in the path all that the user may see. */
    List<String> hosts() {
        return parameters.containsKey("vhost")
                ? List.of(host())
                : directory.hostsByName().keySet().stream()
                        .filter(request::maySee)
                        .sorted()
                        .toList();
    }

    /** Of one of those. */
    HostProfile profile(String host) {
        return requireNonNull(directory.host(host));
    }

    /** The one that the path names. */
    User user() {
        User user = directory.user(parameter("user"));
        if (user == null) {
            throw notFound("user '" + parameter("user") + "'");
        }
        return user;
    }

    /** The same, or without one in the path all. */
    Stream<User> users() {
        return parameters.containsKey("user") ? Stream.of(user()) : directory.users().stream();
    }

    /** For policies and parameters, the right to watch over all virtual hosts is not enough. */
    boolean mayGovern(String host) {
        User user = directory.user(request.user());
        return request.has(Tag.ADMINISTRATOR)
                || (user != null && user.permissions().containsKey(host));
    }

    String governedHost() {
        if (!mayGovern(host())) {
            throw HttpRefusal.notAuthorised(
                    "user '" + request.user().name() + "' has no permissions in vhost '" + host() + "'");
        }
        return host();
    }

    String nodeName() {
        return Shapes.nodeName(api.broker().node().id());
    }

    <T> CompletableFuture<T> survey(Function<Catalog, T> question) {
        return api.broker()
                .node()
                .survey(question)
                .handleAsync(
                        (answer, failure) -> {
                            if (failure instanceof LinkLostException) {
                                throw new HttpRefusal(SERVICE_UNAVAILABLE, "the node is catching up");
                            } else if (failure != null) {
                                throw new CompletionException(failure);
                            }
                            return answer;
                        },
                        api.worker());
    }

    /** Refuses with 404 if the answer is null. */
    <T> CompletableFuture<T> find(String what, Function<HostCatalog, @Nullable T> question) {
        String host = host();
        return survey(catalog -> Optional.ofNullable(catalog.host(host)).map(question))
                .thenApplyAsync(
                        found -> found.orElseThrow(() -> notFound(what + " in vhost '" + host + "'")), api.worker());
    }

    /** Joins the lists of these virtual hosts, each of which comes from a query of its own. */
    <T> CompletableFuture<List<Hosted<T>>> gather(List<String> hosts, Function<HostCatalog, List<T>> question) {
        List<Hosted<T>> all = new ArrayList<>();
        return walk(
                        hosts,
                        (catalog, name) -> {
                            HostCatalog host = catalog.host(name);
                            return host == null ? List.<T>of() : question.apply(host);
                        },
                        (name, found) -> all.add(new Hosted<>(name, found)))
                .thenApplyAsync(done -> all, api.worker());
    }

    /**
     * Looks up each key on the engine's thread, a slice at a time, and hands on what it finds. What has gone meanwhile is passed
     * over.
     */
    <K, V> CompletableFuture<Boolean> walk(
            List<K> keys, BiFunction<Catalog, K, List<V>> lookUp, BiConsumer<K, V> taker) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        walk(keys, lookUp, taker, done);
        return done;
    }

    <R extends Reply> CompletableFuture<R> call(String host, io.millrace.engine.command.Request<R> change) {
        return ask(host, caller -> caller.call(change));
    }

    /** Answers 201 if a change made something new, and otherwise 204. */
    CompletableFuture<Response> apply(AccessChange... changes) {
        return call(Connect.NO_HOST, new ChangeAccess(List.of(changes)))
                .thenApply(result -> Shapes.put(result.created() == 0));
    }

    /** Runs one command of a session, with the user's permissions. */
    CompletableFuture<List<Effect>> run(Command command) {
        return ask(host(), caller -> caller.converse(command));
    }

    <T> CompletableFuture<T> ask(String host, Function<Caller, CompletableFuture<T>> work) {
        return api.broker().ask(request, host, work).thenApplyAsync(same -> same, api.worker());
    }

    static HttpRefusal notFound(String what) {
        return new HttpRefusal(HttpResponseStatus.NOT_FOUND, "there is no " + what);
    }

    private <K, V> void walk(
            List<K> keys,
            BiFunction<Catalog, K, List<V>> lookUp,
            BiConsumer<K, V> taker,
            CompletableFuture<Boolean> done) {
        var unused = survey(catalog -> Slice.take(keys, key -> lookUp.apply(catalog, key)))
                .thenAcceptAsync(
                        slice -> {
                            for (int i = 0; i < slice.size(); i++) {
                                for (V found : slice.get(i)) {
                                    taker.accept(keys.get(i), found);
                                }
                            }
                            if (slice.size() == keys.size()) {
                                done.complete(true);
                            } else {
                                walk(keys.subList(slice.size(), keys.size()), lookUp, taker, done);
                            }
                        },
                        api.worker())
                .exceptionally(failure -> {
                    done.completeExceptionally(failure);
                    return null;
                });
    }
}
