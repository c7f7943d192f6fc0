package io.millrace.admin;

import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.access.Tag;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The table from a method and a path to a handler. In a path, {@code {name}} stands for any one segment. */
public final class Routes {
    private static final Logger LOG = LoggerFactory.getLogger(Routes.class);

    /** It never blocks. It may throw an {@link HttpRefusal}, or complete with one. */
    public interface Handler {
        CompletableFuture<Response> handle(Request request, Map<String, String> parameters);
    }

    /** Without a tag it is open to anybody. */
    public record Entry(
            HttpMethod method, String path, @Nullable Tag tag) {}

    /** @param maxBodyBytes 0 for the usual limit */
    private record Route(
            HttpMethod method,
            List<String> pattern,
            @Nullable Tag tag,
            int maxBodyBytes,
            Handler handler) {
        /** The parameters, or null if this is not the route's path. */
        @Nullable
        Map<String, String> match(List<String> path) {
            if (path.size() != pattern.size()) {
                return null;
            }
            Map<String, String> parameters = new HashMap<>();
            for (int i = 0; i < path.size(); i++) {
                String expected = pattern.get(i);
                if (expected.startsWith("{")) {
                    parameters.put(expected.substring(1, expected.length() - 1), path.get(i));
                } else if (!expected.equals(path.get(i))) {
                    return null;
                }
            }
            return parameters;
        }
    }

    private final List<Route> routes = new CopyOnWriteArrayList<>();
    private final Logins logins;
    private final Executor worker;

    Routes(Logins logins, Executor worker) {
        this.logins = logins;
        this.worker = worker;
    }

    /** For anybody. The handler runs on an event loop. */
    public void open(HttpMethod method, String path, Handler handler) {
        routes.add(new Route(method, split(path).toList(), null, 0, handler));
    }

    /** For administrators. */
    public void guarded(HttpMethod method, String path, Handler handler) {
        guarded(method, path, Tag.ADMINISTRATOR, handler);
    }

    /** For users with this tag. The handler runs on the worker, where its work does not hold up messages. */
    public void guarded(HttpMethod method, String path, Tag tag, Handler handler) {
        guarded(method, path, tag, 0, handler);
    }

    /** The same with room for a large body, which is read only once its sender has logged in. */
    public void guarded(HttpMethod method, String path, Tag tag, int maxBodyBytes, Handler handler) {
        routes.add(new Route(
                method,
                split(path).toList(),
                tag,
                maxBodyBytes,
                (request, parameters) -> logins.require(request, tag)
                        .thenComposeAsync(known -> handler.handle(known, parameters), worker)));
    }

    /** For the later steps of a handler. */
    public Executor worker() {
        return worker;
    }

    public List<Entry> list() {
        return routes.stream()
                .map(route -> new Entry(route.method(), String.join("/", route.pattern()), route.tag()))
                .toList();
    }

    /** 0 unless the request's route takes more than the usual. */
    int maxBodyBytes(HttpRequest head) {
        return find(head).map(Route::maxBodyBytes).orElse(0);
    }

    /** Checks the login of a request that has yet to send its large body. The future gives the refusal, if there is one. */
    CompletableFuture<Optional<Response>> screen(Request request) {
        return CompletableFuture.completedFuture(request)
                .thenCompose(same -> logins.require(
                        request, find(request.head()).map(Route::tag).orElseThrow()))
                .handle((known, failure) -> Optional.ofNullable(failure).map(Routes::explain));
    }

    /** A failure becomes an answer too. */
    CompletableFuture<Response> answer(Request request) {
        return CompletableFuture.completedFuture(request)
                .thenCompose(this::dispatch)
                .exceptionally(Routes::explain);
    }

    private Optional<Route> find(HttpRequest head) {
        try {
            List<String> path = pathOf(head.uri());
            return routes.stream()
                    .filter(route -> route.method().equals(head.method()) && route.match(path) != null)
                    .findFirst();
        } catch (HttpRefusal malformed) {
            return Optional.empty();
        }
    }

    private CompletableFuture<Response> dispatch(Request request) {
        List<String> path = pathOf(request.head().uri());
        Set<String> allowed = new TreeSet<>();
        for (Route route : routes) {
            Map<String, String> parameters = route.match(path);
            if (parameters != null) {
                allowed.add(route.method().name());
                if (route.method().equals(HttpMethod.GET)) {
                    allowed.add(HttpMethod.HEAD.name());
                }
                if (allowed.contains(request.head().method().name())) {
                    return route.handler().handle(request, parameters);
                }
            }
        }
        if (allowed.isEmpty()) {
            throw new HttpRefusal(HttpResponseStatus.NOT_FOUND, "there is nothing at this path");
        }
        String methods = String.join(", ", allowed);
        throw new HttpRefusal(Response.error(HttpResponseStatus.METHOD_NOT_ALLOWED, "this path takes " + methods)
                .withHeader("allow", methods));
    }

    /**
     * It splits before it decodes, so that a segment may hold a slash, as the virtual host {@code %2F} does. The query is not looked at:
     * browsers and curl leave characters such as {@code ^} and {@code |} in it, which no URI may have.
     */
    private static List<String> pathOf(String target) {
        try {
            return split(Objects.requireNonNullElse(
                            URI.create(new QueryStringDecoder(target).rawPath()).getRawPath(), ""))
                    .map(segment -> new QueryStringDecoder(segment).path())
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new HttpRefusal(HttpResponseStatus.BAD_REQUEST, "the path is not well-formed");
        }
    }

    private static Stream<String> split(String path) {
        return Stream.of(path.split("/", 0));
    }

    private static Response explain(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause instanceof HttpRefusal refusal) {
            return refusal.response();
        }
        if (cause instanceof RefusedException refused) {
            return HttpRefusal.of(refused.refusal()).response();
        }
        if (cause instanceof RejectedExecutionException) {
            return Response.error(HttpResponseStatus.SERVICE_UNAVAILABLE, "the server is too busy");
        }
        LOG.error("An HTTP request failed", failure);
        return Response.error(
                HttpResponseStatus.INTERNAL_SERVER_ERROR, "the request failed; the server's log says why");
    }
}
