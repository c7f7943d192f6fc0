package io.millrace.admin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.queue.CancelRedrive;
import io.millrace.engine.command.queue.PauseQueue;
import io.millrace.engine.command.queue.RedriveStatus;
import io.millrace.engine.command.queue.RewindQueue;
import io.millrace.engine.command.queue.StartRedrive;
import io.millrace.engine.view.QueueSummary;
import io.millrace.message.Value;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Shows, pauses, rewinds and redrives a queue. */
public final class QueueApi {
    public static final String PATH = "/api/queues/";

    public record Position(String to) {}

    /** Each part may be left out, which means what 0 or nothing does. */
    public record Plan(
            @JsonSetter(nulls = Nulls.AS_EMPTY) String to,
            @JsonSetter(nulls = Nulls.AS_EMPTY) SortedMap<String, String> where,
            @JsonSetter(nulls = Nulls.AS_EMPTY) int rate,
            @JsonSetter(nulls = Nulls.AS_EMPTY) long everyMillis,
            @JsonSetter(nulls = Nulls.AS_EMPTY) int maxRounds) {}

    public record Progress(
            long id,
            RedriveStatus.State state,
            long startedMillis,
            long total,
            long moved,
            long left,
            String reason,
            Plan plan) {
        static Progress of(RedriveStatus status) {
            StartRedrive start = status.plan();
            Plan plan = new Plan(
                    Objects.requireNonNullElse(start.destination(), ""),
                    start.filter(),
                    start.perSecond(),
                    start.everyMillis(),
                    start.maxRounds());
            return new Progress(
                    status.id(),
                    status.state(),
                    status.startedMillis(),
                    status.total(),
                    status.moved(),
                    status.left(),
                    status.reason(),
                    plan);
        }
    }

    public record Status(
            long waiting, long delayed, long unacknowledged, int consumers, boolean paused, List<Progress> redrives) {
        static Status of(QueueSummary queue) {
            return new Status(
                    queue.waiting(),
                    queue.delayed(),
                    queue.out(),
                    queue.consumers(),
                    queue.paused(),
                    queue.redrives().stream().map(Progress::of).toList());
        }
    }

    private interface Action {
        CompletableFuture<Response> apply(Broker broker, String host, String queue, Request request);
    }

    private final Supplier<Broker> started;

    QueueApi(Supplier<Broker> started) {
        this.started = started;
    }

    void addTo(Routes routes) {
        add(routes, HttpMethod.GET, "status", (broker, host, queue, request) -> status(broker, request, host, queue));
        add(
                routes,
                HttpMethod.PUT,
                "paused",
                (broker, host, queue, request) -> pause(broker, request, host, queue, true));
        add(
                routes,
                HttpMethod.DELETE,
                "paused",
                (broker, host, queue, request) -> pause(broker, request, host, queue, false));
        add(routes, HttpMethod.PUT, "position", QueueApi::rewind);
        add(routes, HttpMethod.PUT, "redrive", QueueApi::redrive);
        add(
                routes,
                HttpMethod.DELETE,
                "redrive",
                (broker, host, queue, request) -> cancel(broker, request, host, queue));
    }

    private void add(Routes routes, HttpMethod method, String part, Action action) {
        routes.guarded(
                method,
                PATH + "{host}/{queue}/" + part,
                Tag.MANAGEMENT,
                (request, parameters) -> action.apply(
                        started.get(),
                        requireNonNull(parameters.get("host")),
                        requireNonNull(parameters.get("queue")),
                        request));
    }

    private static CompletableFuture<Response> status(Broker broker, Request request, String host, String queue) {
        return broker.ask(
                        request,
                        host,
                        caller -> caller.queryCurrent(view -> Optional.ofNullable(view.summarise(queue))))
                .thenApply(summary -> Response.ok(Status.of(summary.orElseThrow(() -> new HttpRefusal(
                        HttpResponseStatus.NOT_FOUND, "no queue '" + queue + "' in vhost '" + host + "'")))));
    }

    private static CompletableFuture<Response> pause(
            Broker broker, Request request, String host, String queue, boolean paused) {
        return broker.ask(request, host, caller -> caller.call(new PauseQueue(queue, paused)))
                .thenApply(done -> Response.noContent());
    }

    private static CompletableFuture<Response> rewind(Broker broker, String host, String queue, Request request) {
        Value position = position(Json.read(request.body(), Position.class)
                .orElseThrow(() -> badBody("{\"to\":\"first\"}"))
                .to());
        return broker.ask(request, host, caller -> caller.call(new RewindQueue(queue, position)))
                .thenApply(done -> Response.noContent());
    }

    private static CompletableFuture<Response> redrive(Broker broker, String host, String queue, Request request) {
        Plan plan = Json.readParts(request.body(), Plan.class)
                .orElseThrow(() -> badBody("{}, with any of to, where, rate, every_millis and max_rounds"));
        StartRedrive start = new StartRedrive(
                queue,
                plan.to().isEmpty() ? null : plan.to(),
                plan.where(),
                plan.rate(),
                plan.everyMillis(),
                plan.maxRounds());
        return broker.ask(request, host, caller -> caller.call(start))
                .thenApply(status -> Response.ok(Progress.of(status)));
    }

    private static CompletableFuture<Response> cancel(Broker broker, Request request, String host, String queue) {
        return broker.ask(request, host, caller -> caller.call(new CancelRedrive(queue, CancelRedrive.CURRENT)))
                .thenApply(status -> Response.ok(Progress.of(status)));
    }

    /** As a value of {@code x-stream-offset}. */
    private static Value position(String text) {
        if (text.matches("[0-9]{1,18}")) {
            return Value.of(Long.parseLong(text));
        }
        if (text.matches("first|last|next|[0-9]{1,8}[YMDhms]")) {
            return Value.of(text);
        }
        try {
            return new Value.Scalar(
                    Value.Type.TIMESTAMP, OffsetDateTime.parse(text).toEpochSecond());
        } catch (DateTimeParseException e) {
            throw new HttpRefusal(
                    HttpResponseStatus.BAD_REQUEST,
                    "a position is first, last, next, an offset, an age such as 2h or 7D, or a time such as 2030-01-31T12:00:00Z");
        }
    }

    private static HttpRefusal badBody(String example) {
        return new HttpRefusal(HttpResponseStatus.BAD_REQUEST, "the body must be JSON such as " + example);
    }
}
