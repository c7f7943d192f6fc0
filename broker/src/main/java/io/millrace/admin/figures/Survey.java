package io.millrace.admin.figures;

import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Request;
import io.millrace.admin.Slice;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.view.Depth;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.QueueFigures;
import io.millrace.node.LinkLostException;
import io.millrace.node.Node;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads this node's replica for one request, in slices between which the engine goes on. Its calls block. */
record Survey(Node node, Request request) {

    private static final long TIMEOUT_SECONDS = 30;

    /** The one that the query names, or else all that the user may see. */
    List<String> hosts() {
        String named = request.parameter("vhost");
        return named != null
                ? List.of(require(named))
                : node.directory().hosts().stream()
                        .map(HostProfile::name)
                        .filter(request::maySee)
                        .toList();
    }

    String require(String host) {
        if (!request.maySee(host) || node.directory().host(host) == null) {
            throw new HttpRefusal(HttpResponseStatus.NOT_FOUND, "no vhost '" + host + "'");
        }
        return host;
    }

    /** @param kind what has this name, for the refusal */
    <T> T one(String host, String kind, String name, Function<HostView, @Nullable T> read) {
        return ask(require(host), view -> Optional.ofNullable(read.apply(view)))
                .orElseThrow(() -> new HttpRefusal(
                        HttpResponseStatus.NOT_FOUND, "no " + kind + " '" + name + "' in vhost '" + host + "'"));
    }

    /** Of the queues whose names hold the query's {@code name}, in order. */
    List<String> queueNames(String host) {
        String part = request.parameter("name");
        List<String> names = new ArrayList<>(ask(host, view -> view.figures().queueNames()));
        names.removeIf(name -> part != null && !name.contains(part));
        Collections.sort(names);
        return names;
    }

    /** Passes over what has gone meanwhile. */
    private <T> void each(
            String host, List<String> names, BiFunction<HostView, String, @Nullable T> read, Consumer<T> visitor) {

        for (int from = 0; from < names.size(); ) {
            List<String> rest = names.subList(from, names.size());
            List<List<T>> slice = ask(
                    host,
                    view -> Slice.take(
                            rest,
                            name -> Stream.ofNullable(read.apply(view, name)).toList()));
            slice.forEach(found -> found.forEach(visitor));
            from += slice.size();
        }
    }

    void eachStream(String host, Consumer<StreamReport> visitor) {
        each(host, ask(host, StreamReport::names), (view, name) -> StreamReport.read(host, view, name), visitor);
    }

    void eachGroup(String host, Consumer<GroupReport> visitor) {
        each(host, ask(host, GroupReport::names), (view, name) -> GroupReport.read(host, view, name), visitor);
    }

    void eachQueue(String host, List<String> names, Consumer<QueueFigures> visitor) {
        each(host, names, (view, name) -> view.figures().queue(name), visitor);
    }

    void eachDepth(String host, List<String> names, Consumer<Depth> visitor) {
        each(host, names, (view, name) -> view.figures().depth(name), visitor);
    }

    <T> T ask(String host, Function<HostView, T> question) {
        return await(node.query(host, question));
    }

    static <T> T await(Future<T> answer) {
        try {
            return answer.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof LinkLostException ? unavailable() : new IllegalStateException(e);
        } catch (TimeoutException e) {
            throw unavailable();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable();
        }
    }

    private static HttpRefusal unavailable() {
        return new HttpRefusal(HttpResponseStatus.SERVICE_UNAVAILABLE, "the node cannot answer now");
    }
}
