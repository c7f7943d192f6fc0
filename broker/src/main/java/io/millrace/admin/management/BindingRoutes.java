package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.POST;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.Response;
import io.millrace.codec.Digest;
import io.millrace.codec.Encoder;
import io.millrace.codec.PathSegment;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.view.BindingView;
import io.millrace.engine.view.HostCatalog;
import io.millrace.message.Fields;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Bindings. As in RabbitMQ, each queue is shown with one from the default exchange. */
final class BindingRoutes {
    static final Comparator<Hosted<SetBinding>> ORDER = Hosted.order(Comparator.comparing(SetBinding::source)
            .thenComparing(SetBinding::destination)
            .thenComparing(SetBinding::toExchange)
            .thenComparing(SetBinding::key)
            .thenComparing(binding -> binding.arguments().toString()));

    private static final String BETWEEN = "bindings/{vhost}/e/{source}/{type}/{destination}";

    private BindingRoutes() {}

    static void addTo(ManagementApi api) {
        ManagementApi.Action all = errand -> list(errand, HostCatalog::queueNames, HostCatalog::bindings);
        api.get("bindings", all);
        api.get("bindings/{vhost}", all);
        api.get(QueueRoutes.QUEUE + "/bindings", BindingRoutes::listToQueue);
        api.get(ExchangeRoutes.EXCHANGE + "/bindings/source", errand -> listOfExchange(errand, true));
        api.get(ExchangeRoutes.EXCHANGE + "/bindings/destination", errand -> listOfExchange(errand, false));
        api.get(BETWEEN, errand -> between(errand).thenCompose(found -> answer(errand, found)));
        api.serve(POST, BETWEEN, Tag.MANAGEMENT, BindingRoutes::bind);
        api.get(BETWEEN + "/{key}", errand -> find(errand).thenApply(found -> Listing.one(errand, describe(found))));
        api.serve(DELETE, BETWEEN + "/{key}", Tag.MANAGEMENT, BindingRoutes::unbind);
    }

    static List<Hosted<SetBinding>> declarations(List<Hosted<BindingView>> views) {
        return views.stream()
                .map(view -> new Hosted<>(view.host(), view.value().declaration()))
                .toList();
    }

    private static CompletableFuture<Response> listToQueue(Errand errand) {
        String name = errand.parameter("queue");
        return QueueRoutes.find(errand)
                .thenCompose(found -> list(errand, host -> List.of(name), host -> host.bindingsTo(name, false)));
    }

    private static CompletableFuture<Response> listOfExchange(Errand errand, boolean asSource) {
        String name = errand.exchange("exchange");
        return ExchangeRoutes.find(errand)
                .thenCompose(found -> list(
                        errand,
                        host -> asSource && name.isEmpty() ? host.queueNames() : List.of(),
                        host -> asSource ? host.bindingsFrom(name) : host.bindingsTo(name, true)));
    }

    private static CompletableFuture<Response> list(
            Errand errand,
            Function<HostCatalog, List<String>> queues,
            Function<HostCatalog, List<BindingView>> bindings) {
        return gather(errand, queues, bindings, source -> true).thenCompose(found -> answer(errand, found));
    }

    /** @param queues those whose bindings from the default exchange are wanted */
    private static CompletableFuture<List<Hosted<SetBinding>>> gather(
            Errand errand,
            Function<HostCatalog, List<String>> queues,
            Function<HostCatalog, List<BindingView>> bindings,
            Predicate<String> sources) {
        List<String> hosts = errand.hosts();
        return errand.gather(hosts, queues)
                .thenCompose(names -> errand.gather(hosts, bindings)
                        .thenApply(views -> Stream.concat(
                                        names.stream()
                                                .map(name -> new Hosted<>(
                                                        name.host(),
                                                        new SetBinding(
                                                                true,
                                                                "",
                                                                name.value(),
                                                                false,
                                                                name.value(),
                                                                Fields.EMPTY))),
                                        declarations(views).stream())
                                .filter(binding -> sources.test(binding.value().source()))
                                .sorted(ORDER)
                                .toList()));
    }

    private static CompletableFuture<Response> answer(Errand errand, List<Hosted<SetBinding>> bindings) {
        return Listing.of(errand, bindings, binding -> binding.value().destination(), BindingRoutes::describe);
    }

    private static CompletableFuture<List<Hosted<SetBinding>>> between(Errand errand) {
        String source = errand.exchange("source");
        String destination = errand.parameter("destination");
        boolean toExchange = isToExchange(errand);
        return gather(
                errand,
                host -> !toExchange && host.queue(destination) != null ? List.of(destination) : List.of(),
                host -> host.bindingsTo(destination, toExchange),
                source::equals);
    }

    /** Some clients give the routing key in place of the properties key. */
    private static CompletableFuture<Hosted<SetBinding>> find(Errand errand) {
        String key = errand.parameter("key");
        return between(errand)
                .thenApply(all -> Stream.concat(
                                all.stream()
                                        .filter(each ->
                                                propertiesKey(each.value()).equals(key)),
                                all.stream()
                                        .filter(each -> each.value().key().equals(key)
                                                && each.value()
                                                        .arguments()
                                                        .entries()
                                                        .isEmpty()))
                        .findFirst()
                        .orElseThrow(() -> Errand.notFound("such binding")));
    }

    private static CompletableFuture<Response> bind(Errand errand) {
        SetBinding binding = Declarations.binding(
                errand.exchange("source"), errand.exchange("destination"), isToExchange(errand), errand.body());
        // A client resolves it against the request's path.
        String location = segment(binding.destination()) + "/" + segment(propertiesKey(binding));
        return errand.run(binding).thenApply(done -> Shapes.created().withHeader("location", location));
    }

    private static CompletableFuture<Response> unbind(Errand errand) {
        return find(errand)
                .thenApply(Hosted::value)
                .thenCompose(found -> errand.run(new SetBinding(
                        false,
                        found.source(),
                        found.destination(),
                        found.toExchange(),
                        found.key(),
                        found.arguments())))
                .thenApply(done -> Response.noContent());
    }

    private static boolean isToExchange(Errand errand) {
        if (!errand.parameter("type").matches("[eq]")) {
            throw Errand.notFound("such kind of destination; use q or e");
        }
        return errand.parameter("type").equals("e");
    }

    private static ObjectNode describe(Hosted<SetBinding> binding) {
        return Declarations.binding(binding.host(), binding.value())
                .put("properties_key", propertiesKey(binding.value()));
    }

    /** What tells apart the bindings between one source and one destination. */
    private static String propertiesKey(SetBinding binding) {
        String key = URLEncoder.encode(binding.key(), UTF_8).replace("*", "%2A");
        if (binding.arguments().entries().isEmpty()) {
            return key.isEmpty() ? "~" : key;
        }
        Encoder arguments = new Encoder();
        binding.arguments().canonical().write(arguments);
        return key + "~" + Long.toString(Digest.of(arguments.toArray()).high(), Character.MAX_RADIX);
    }

    private static String segment(String text) {
        return PathSegment.escape(text).replace("%7E", "~");
    }
}
