package io.millrace.admin.browse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Json;
import io.millrace.admin.Response;
import io.millrace.engine.command.queue.Repair;
import io.millrace.node.browse.RepairJob;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Starts, shows and cancels this node's repairs. */
public final class RepairApi {
    private static final int MAX_RUNNING = 16;
    private static final int MAX_KEPT = 100;
    private static final long PATIENCE_MILLIS = 1_000;

    /** It has either refs or a filter. An empty filter matches all. */
    public record Order(
            Repair.Action action,
            @JsonSetter(nulls = Nulls.AS_EMPTY) String to,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> refs,
            @JsonSetter(nulls = Nulls.SET) @Nullable Criteria filter,
            @JsonSetter(nulls = Nulls.AS_EMPTY) int rate) {}

    /** The last three counts are of matches that it has left alone. */
    public record Job(
            long id,
            String vhost,
            String queue,
            Repair.Action action,
            String to,
            RepairJob.State state,
            String reason,
            long startedMillis,
            long total,
            long examined,
            long done,
            long inFlight,
            long gone,
            long unfit) {}

    public record Jobs(List<Job> repairs) {}

    /** An order's filter, as it was written. */
    record Written(JsonNode filter) {}

    private record Started(long id, String host, RepairJob.Plan plan, long startedMillis, RepairJob job) {
        Job describe() {
            RepairJob.Progress now = job.progress();
            return new Job(
                    id,
                    host,
                    plan.queue(),
                    plan.action(),
                    plan.destination(),
                    now.state(),
                    now.reason(),
                    startedMillis,
                    now.total(),
                    now.examined(),
                    now.done(),
                    now.inFlight(),
                    now.gone(),
                    now.unfit());
        }
    }

    private final Semaphore mayRun = new Semaphore(MAX_RUNNING);

    /** The newest first. */
    private final List<Started> latest = new ArrayList<>();

    private long lastId;

    void addTo(BrowseRoutes routes) {
        routes.add(HttpMethod.POST, "repairs", this::start);
        routes.add(
                HttpMethod.GET,
                "repairs",
                call -> CompletableFuture.completedFuture(Response.ok(
                        new Jobs(of(call).stream().map(Started::describe).toList()))));
        routes.add(
                HttpMethod.GET,
                "repairs/{id}",
                call -> CompletableFuture.completedFuture(Response.ok(find(call).describe())));
        routes.add(HttpMethod.DELETE, "repairs/{id}", call -> {
            Started started = find(call);
            started.job().cancel();
            return whenEndedOrSoon(call, started);
        });
    }

    private CompletableFuture<Response> start(QueueCall call) {
        RepairJob.Plan plan = plan(call);
        CompletableFuture<Started> started = new CompletableFuture<>();
        var unused = call.ask(caller -> {
                    if (!mayRun.tryAcquire()) {
                        throw new HttpRefusal(
                                HttpResponseStatus.TOO_MANY_REQUESTS, MAX_RUNNING + " repairs are running already");
                    }
                    return new RepairJob(plan, caller, call.broker().thread())
                            .start()
                            .thenCompose(job -> {
                                started.complete(keep(call, plan, job));
                                return job.ended();
                            })
                            .whenComplete((end, failure) -> mayRun.release());
                })
                .whenComplete((end, failure) -> {
                    if (failure != null) {
                        started.completeExceptionally(failure);
                    }
                });
        return started.thenCompose(job -> whenEndedOrSoon(call, job));
    }

    private static RepairJob.Plan plan(QueueCall call) {
        Order order = call.body(
                Order.class,
                "{\"action\":\"delete\",\"refs\":[\"0:17\"]}; an action is delete, move, retry or redrive");
        if (order.refs().isEmpty() == (order.filter() == null)) {
            throw QueueCall.bad("a repair takes either refs or a filter; the filter {} matches all");
        }
        if (order.to().isEmpty() == (order.action() == Repair.Action.MOVE)) {
            throw QueueCall.bad("a move needs the queue 'to', and no other action takes it");
        }
        Json.read(call.request().body(), Written.class).ifPresent(written -> refuseEmptyParts(written.filter()));
        if (order.rate() < 0) {
            throw QueueCall.bad("a rate cannot be negative");
        }
        return new RepairJob.Plan(
                call.queue(),
                order.action(),
                order.to(),
                order.refs().stream().map(QueueCall::ref).toList(),
                order.filter() == null ? null : order.filter().toFilter(),
                order.rate());
    }

    /** A script's variable that was never set must not widen a deletion to all. */
    private static void refuseEmptyParts(JsonNode filter) {
        for (Map.Entry<String, JsonNode> part : filter.properties()) {
            JsonNode value = part.getValue();
            if (value.isNull() || (value.isEmpty() && value.asText().isEmpty())) {
                throw QueueCall.bad("the filter's '" + part.getKey() + "' is empty; leave it out to match any");
            }
        }
    }

    private static CompletableFuture<Response> whenEndedOrSoon(QueueCall call, Started started) {
        CompletableFuture<Boolean> due = new CompletableFuture<>();
        ScheduledFuture<?> timer =
                call.broker().thread().schedule(() -> due.complete(true), PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        var unused = started.job().ended().thenRun(() -> due.complete(true));
        return due.thenApplyAsync(
                either -> {
                    timer.cancel(false);
                    return Response.ok(started.describe());
                },
                call.worker());
    }

    /** Ids rise from the time, so that one from before a restart names no other job. */
    private synchronized Started keep(QueueCall call, RepairJob.Plan plan, RepairJob job) {
        long nowMillis = call.broker().node().wallMillis();
        lastId = Math.max(lastId + 1, nowMillis);
        latest.add(0, new Started(lastId, call.host(), plan, nowMillis, job));
        for (int i = latest.size() - 1; latest.size() > MAX_KEPT && i > 0; i--) {
            if (latest.get(i).job().ended().isDone()) {
                latest.remove(i);
            }
        }
        return latest.get(0);
    }

    private synchronized List<Started> of(QueueCall call) {
        call.requireRead();
        return latest.stream()
                .filter(each ->
                        each.host().equals(call.host()) && each.plan().queue().equals(call.queue()))
                .toList();
    }

    private Started find(QueueCall call) {
        return of(call).stream()
                .filter(each -> String.valueOf(each.id()).equals(call.segment("id")))
                .findFirst()
                .orElseThrow(() -> new HttpRefusal(HttpResponseStatus.NOT_FOUND, "this node knows of no such repair"));
    }
}
