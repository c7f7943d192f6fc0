package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.Response;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.view.ExchangeInfo;
import io.millrace.engine.view.HostCatalog;
import io.millrace.engine.view.Ruling;
import io.millrace.engine.view.Traffic;
import io.millrace.message.Fields;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Exchanges, and the default one among them. */
final class ExchangeRoutes {
    static final String EXCHANGE = "exchanges/{vhost}/{exchange}";

    private static final ExchangeInfo DEFAULT =
            new ExchangeInfo(new DeclareExchange("", "direct", true, false, false, Fields.EMPTY), Ruling.NONE);

    record Details(ExchangeInfo exchange, Traffic traffic) {}

    private ExchangeRoutes() {}

    static void addTo(ManagementApi api) {
        ManagementApi.Action list = ExchangeRoutes::list;
        api.get("exchanges", list);
        api.get("exchanges/{vhost}", list);
        api.get(
                EXCHANGE,
                errand -> find(errand)
                        .thenApply(found ->
                                Listing.one(errand, describe(errand.host(), found, !errand.isSet("disable_stats")))));
        api.serve(PUT, EXCHANGE, Tag.MANAGEMENT, ExchangeRoutes::declare);
        api.serve(
                DELETE,
                EXCHANGE,
                Tag.MANAGEMENT,
                errand -> find(errand)
                        .thenCompose(found ->
                                errand.run(new DeleteExchange(errand.exchange("exchange"), errand.isSet("if-unused"))))
                        .thenApply(done -> Response.noContent()));
    }

    static CompletableFuture<Details> find(Errand errand) {
        String name = errand.exchange("exchange");
        return errand.find("exchange '" + name + "'", host -> lookUp(host, name));
    }

    private static CompletableFuture<Response> list(Errand errand) {
        boolean withRates = !errand.isSet("disable_stats");
        return errand.gather(
                        errand.hosts(),
                        host -> Stream.concat(Stream.of(""), host.exchangeNames().stream())
                                .toList())
                .thenCompose(new Listing<Hosted<String>, Details>(
                        errand,
                        Hosted::value,
                        (catalog, name) -> name.lookUp(catalog, ExchangeRoutes::lookUp),
                        (name, found) -> describe(name.host(), found, withRates))::answer);
    }

    private static CompletableFuture<Response> declare(Errand errand) {
        DeclareExchange declaration = Declarations.exchange(errand.newName("exchange"), errand.body(), false);
        return errand.find("exchange", host -> host.exchange(declaration.name()) != null)
                .thenCompose(existed -> errand.run(declaration).thenApply(done -> Shapes.put(existed)));
    }

    private static @Nullable Details lookUp(HostCatalog host, String name) {
        ExchangeInfo exchange = name.isEmpty() ? DEFAULT : host.exchange(name);
        return exchange == null ? null : new Details(exchange, host.exchangeTraffic(name));
    }

    private static ObjectNode describe(String host, Details found, boolean withRates) {
        ObjectNode json = Declarations.exchange(host, found.exchange().declaration());
        PolicyRoutes.putNames(json, found.exchange().ruling());
        return withRates && !found.traffic().isEmpty()
                ? json.set("message_stats", Statistics.ofExchange(found.traffic()))
                : json;
    }
}
