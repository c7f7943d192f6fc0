package io.millrace.admin.figures;

import static java.util.Objects.requireNonNull;

import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Json;
import io.millrace.admin.Request;
import io.millrace.admin.Response;
import io.millrace.admin.Routes;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.view.Count;
import io.millrace.engine.view.Depth;
import io.millrace.engine.view.Flow;
import io.millrace.engine.view.HostFigures;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.QueueFigures;
import io.millrace.engine.view.Traffic;
import io.millrace.message.Delay;
import io.millrace.node.Node;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The figures as JSON. */
public final class FiguresApi {
    private static final int DEFAULT_PAGE = 100;
    private static final int MAX_PAGE = 10_000;

    record Totals(
            long queues,
            long streams,
            long ready,
            long unacknowledged,
            long delayed,
            long consumers,
            QueueReport.Rates rates,
            History history) {}

    private interface Reader {
        Record read(Survey survey, String host, String name);
    }

    private final Supplier<Node> started;
    private final Executor worker;

    /** @param worker may be blocked */
    public FiguresApi(Supplier<Node> started, Executor worker) {
        this.started = started;
        this.worker = worker;
    }

    public void addTo(Routes routes) {
        addList(routes, "/api/figures", FiguresApi::totals);
        addList(routes, "/api/figures/queues", FiguresApi::queues);
        addList(routes, "/api/streams", FiguresApi::streams);
        addList(routes, "/api/groups", FiguresApi::groups);
        addOne(
                routes,
                "/api/queues/{vhost}/{name}/figures",
                (survey, host, name) -> QueueReport.of(host, queue(survey, host, name)));
        addOne(routes, "/api/queues/{vhost}/{name}/advice", FiguresApi::advice);
        addOne(
                routes,
                "/api/queues/{vhost}/{name}/history",
                (survey, host, name) -> survey.one(host, "queue", name, view -> history(host, view, name)));
        addOne(
                routes,
                "/api/streams/{vhost}/{name}",
                (survey, host, name) -> survey.one(host, "stream", name, view -> StreamReport.read(host, view, name)));
        addOne(
                routes,
                "/api/groups/{vhost}/{name}",
                (survey, host, name) -> survey.one(host, "group", name, view -> GroupReport.read(host, view, name)));
    }

    private void addList(Routes routes, String path, Function<Survey, Record> reader) {
        add(routes, path, (survey, parameters) -> reader.apply(survey));
    }

    private void addOne(Routes routes, String path, Reader reader) {
        add(
                routes,
                path,
                (survey, parameters) -> reader.read(
                        survey, requireNonNull(parameters.get("vhost")), requireNonNull(parameters.get("name"))));
    }

    private void add(Routes routes, String path, BiFunction<Survey, Map<String, String>, Record> reader) {
        routes.guarded(
                HttpMethod.GET,
                path,
                Tag.MANAGEMENT,
                (request, parameters) -> CompletableFuture.supplyAsync(
                        () -> Response.json(
                                HttpResponseStatus.OK,
                                Json.write(reader.apply(new Survey(started.get(), request), parameters))),
                        worker));
    }

    private static Totals totals(Survey survey) {
        Tally tally = new Tally();
        Traffic traffic = Traffic.NONE;
        List<Flow> flows = new ArrayList<>();
        long streams = 0;
        long nowMillis = survey.node().wallMillis();
        for (String host : survey.hosts()) {
            tally.addQueues(
                    survey, host, survey.ask(host, view -> view.figures().queueNames()));
            traffic = traffic.plus(survey.ask(host, view -> view.figures().traffic()));
            flows.addAll(survey.ask(host, view -> view.figures().flows()));
            streams += survey.ask(host, view -> view.streams().size());
            nowMillis = survey.ask(host, view -> view.figures().nowMillis());
        }
        Depth depth = tally.depth();
        return new Totals(
                tally.queues(),
                streams,
                depth.ready(),
                depth.unacknowledged(),
                depth.delayed(),
                depth.consumers(),
                QueueReport.Rates.of(traffic.rate(Count.ARRIVED, Count.APPENDED), traffic),
                History.of(flows, nowMillis, depth.messages(), Flow::arrived));
    }

    /** It keeps no more queues than it may have to show. */
    private static QueueReport.Page queues(Survey survey) {
        Request request = survey.request();
        long offset = request.number("offset", 0, Integer.MAX_VALUE).orElse(0);
        long end = offset + request.number("limit", 1, MAX_PAGE).orElse(DEFAULT_PAGE);
        String sort = Objects.requireNonNullElse(request.parameter("sort"), "name");
        TreeSet<QueueReport> best = new TreeSet<>(Comparator.comparingDouble(figure(sort))
                .reversed()
                .thenComparing(QueueReport::name)
                .thenComparing(QueueReport::vhost));
        long total = 0;
        for (String host : survey.hosts()) {
            List<String> names = survey.queueNames(host);
            total += names.size();
            List<String> candidates = sort.equals("name") ? names.subList(0, (int) Math.min(end, names.size())) : names;
            survey.eachQueue(host, candidates, queue -> {
                best.add(QueueReport.of(host, queue));
                if (best.size() > end) {
                    best.pollLast();
                }
            });
        }
        return new QueueReport.Page(total, best.stream().skip(offset).toList());
    }

    private static ToDoubleFunction<QueueReport> figure(String sort) {
        return switch (sort) {
            case "name" -> queue -> 0;
            case "ready" -> queue -> (double) queue.ready();
            case "oldest_millis" ->
                queue -> Objects.requireNonNullElse(queue.oldestMillis(), -1L).doubleValue();
            case "arrived" -> queue -> queue.rates().arrived();
            case "utilization" -> queue -> Objects.requireNonNullElse(queue.utilization(), -1.0);
            default ->
                throw new HttpRefusal(
                        HttpResponseStatus.BAD_REQUEST,
                        "sort must be name, ready, oldest_millis, arrived or utilization");
        };
    }

    private static StreamReport.Page streams(Survey survey) {
        List<StreamReport> items = new ArrayList<>();
        for (String host : survey.hosts()) {
            survey.eachStream(host, stream -> items.add(stream.brief()));
        }
        return new StreamReport.Page(items);
    }

    private static GroupReport.Page groups(Survey survey) {
        List<GroupReport> items = new ArrayList<>();
        for (String host : survey.hosts()) {
            survey.eachGroup(host, group -> items.add(group.brief()));
        }
        return new GroupReport.Page(items);
    }

    private static QueueFigures queue(Survey survey, String host, String name) {
        return survey.one(host, "queue", name, view -> view.figures().queue(name));
    }

    private static Advice advice(Survey survey, String host, String name) {
        QueueFigures queue = queue(survey, host, name);
        return Advisor.advise(
                queue,
                survey.request().number("wait_millis", 1, Delay.MAX_MILLIS).orElse(queue.targetWaitMillis()),
                survey.request().number("drain_millis", 1, Delay.MAX_MILLIS).orElse(Advisor.DEFAULT_DRAIN_MILLIS));
    }

    private static @Nullable History history(String host, HostView view, String name) {
        HostFigures figures = view.figures();
        Depth depth = figures.depth(name);
        if (depth != null) {
            return History.of(figures.flows(name), figures.nowMillis(), depth.messages(), Flow::arrived);
        }
        StreamReport stream = StreamReport.read(host, view, name);
        return stream == null
                ? null
                : History.of(figures.flows(name), figures.nowMillis(), stream.messages(), Flow::appended);
    }
}
