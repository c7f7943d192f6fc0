package io.millrace.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.access.Tag;
import io.millrace.message.Labels;
import io.millrace.store.activity.Place;
import io.millrace.store.activity.Tracer;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/** Searches this node's activity log. */
public final class TraceApi {
    public static final String TRACE_PATH = "/api/trace";
    public static final String NOTES_PATH = "/api/activity";

    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);
    private static final int MAX_NOTES = 1_000;

    public record Note(long timeMillis, String virtualHost, String actor, String text) {}

    /**
     * Changes and failed logins.
     *
     * @param notes the newest first
     */
    public record Notes(List<Note> notes) {}

    private final Supplier<Broker> started;
    private final Executor worker;

    TraceApi(Supplier<Broker> started, Executor worker) {
        this.started = started;
        this.worker = worker;
    }

    void addTo(Routes routes) {
        routes.guarded(HttpMethod.GET, TRACE_PATH, Tag.MANAGEMENT, (request, parameters) -> trace(request));
        routes.guarded(HttpMethod.GET, NOTES_PATH, Tag.MANAGEMENT, (request, parameters) -> notes(request));
    }

    private CompletableFuture<Response> trace(Request request) {
        String id = request.parameter("id");
        String queue = request.parameter("queue");
        if ((id == null) == (queue == null)) {
            throw new HttpRefusal(
                    HttpResponseStatus.BAD_REQUEST, "a trace takes either an id, or a queue and an offset");
        }
        if (id != null) {
            return search(
                    request,
                    tracer -> TraceReport.of(tracer.byLabel(id.getBytes(UTF_8), EnumSet.allOf(Labels.Kind.class))));
        }
        Place place =
                new Place(0, Objects.requireNonNullElse(request.parameter("vhost"), "/"), requireNonNull(queue), (int)
                        request.number("partition", 0, Integer.MAX_VALUE).orElse(0));
        long offset = request.number("offset", 0, Long.MAX_VALUE)
                .orElseThrow(
                        () -> new HttpRefusal(HttpResponseStatus.BAD_REQUEST, "a trace in a queue needs an offset"));
        return search(request, tracer -> TraceReport.of(tracer.byOffset(place, offset)));
    }

    private CompletableFuture<Response> notes(Request request) {
        int limit = (int) request.number("limit", 1, MAX_NOTES).orElse(100);
        return search(
                request,
                tracer -> new Notes(tracer.notes(limit).stream()
                        .map(note -> new Note(note.timeMillis(), note.virtualHost(), note.actor(), note.detail()))
                        .toList()));
    }

    private CompletableFuture<Response> search(Request request, Function<Tracer, Record> question) {
        String host = request.parameter("vhost");
        long endNanos = System.nanoTime() + TIME_LIMIT.toNanos();
        return started.get()
                .node()
                .activity()
                .files()
                .handleAsync(
                        (files, failure) -> {
                            if (failure != null) {
                                throw new HttpRefusal(
                                        HttpResponseStatus.SERVICE_UNAVAILABLE, "the node is catching up");
                            }
                            if (!files.limits().isOn()) {
                                throw new HttpRefusal(
                                        HttpResponseStatus.NOT_FOUND,
                                        "this node keeps no activity log; see activity.enabled");
                            }
                            Tracer tracer = new Tracer(
                                    files, new ReadersClearance(request, host), () -> System.nanoTime() - endNanos < 0);
                            return Response.ok(question.apply(tracer));
                        },
                        worker);
    }
}
