package io.millrace.admin.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.view.BindingView;
import io.millrace.engine.view.ExchangeInfo;
import io.millrace.engine.view.HostCatalog;
import io.millrace.engine.view.Parameter;
import io.millrace.engine.view.QueueInfo;
import io.millrace.message.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes one file of definitions. It is taken in slices while the broker runs, and names no binding whose ends it lacks. */
final class Export {
    private final Errand errand;
    private final LongAnswer out;
    private final List<String> hosts;
    private final boolean isOfOneHost;
    private final Set<Hosted<String>> queues = new HashSet<>();
    private final Set<Hosted<String>> exchanges = new HashSet<>();

    Export(Errand errand, LongAnswer out) {
        this.errand = errand;
        this.out = out;
        this.hosts = errand.hosts();
        this.isOfOneHost = errand.parameters().containsKey("vhost");
    }

    CompletableFuture<?> write() {
        return ParameterRoutes.globals(errand)
                .thenCompose(globals ->
                        ParameterRoutes.gather(errand, hosts).thenAccept(parameters -> writeHead(globals, parameters)))
                .thenCompose(done -> errand.gather(hosts, HostCatalog::policies))
                .thenAccept(this::writePolicies)
                .thenCompose(done -> QueueRoutes.names(errand, hosts))
                .thenCompose(
                        names -> section("queues", () -> errand.walk(names, QueueRoutes::lookUp, this::writeQueue)))
                .thenCompose(done -> errand.gather(hosts, HostCatalog::exchangeNames))
                .thenCompose(names -> section(
                        "exchanges",
                        () -> errand.walk(
                                names,
                                (catalog, name) -> name.lookUp(catalog, HostCatalog::exchange),
                                this::writeExchange)))
                .thenCompose(done -> errand.gather(hosts, HostCatalog::bindings))
                .thenAccept(this::writeBindings)
                .thenRun(out::closeObject);
    }

    private void writeHead(List<Parameter> globals, List<Parameter> parameters) {
        ServerFacts facts = errand.api().facts();
        ObjectNode head = OverviewRoutes.versions(facts)
                .put("rabbit_version", facts.compatibleVersion())
                .put("rabbitmq_definition_format", isOfOneHost ? "single_virtual_host" : "cluster");
        Stream<Parameter> limits = isOfOneHost ? ParameterRoutes.limitsOf(errand, hosts.get(0)) : Stream.empty();
        head.set(
                "parameters",
                Shapes.array(Stream.concat(parameters.stream(), limits)
                        .map(ParameterRoutes::describe)
                        .map(this::placed)));
        if (isOfOneHost) {
            head.put("original_vhost_name", hosts.get(0));
        } else {
            head.set("global_parameters", Shapes.array(globals.stream().map(ParameterRoutes::describe)));
            AccessDefinitions.write(errand.directory(), head);
        }
        out.openObject(head);
    }

    private void writePolicies(List<Hosted<ChangePolicy>> policies) {
        out.openArray("policies");
        policies.stream()
                .filter(each -> !each.value().ofOperator())
                .forEach(each -> out.item(placed(Declarations.policy(each.host(), each.value()))));
        out.closeArray();
    }

    private void writeQueue(Hosted<String> name, QueueInfo queue) {
        if (queue.declaration().access() == DeclareQueue.Access.SHARED) {
            queues.add(name);
            ObjectNode json = Declarations.queue(name.host(), queue.declaration());
            Value start = queue.declaration().arguments().get("x-stream-offset");
            if (start != null && start.type() == Value.Type.TIMESTAMP) {
                // JSON has no times, and a number would be read as an offset.
                json.withObjectProperty("arguments").remove("x-stream-offset");
            }
            QueueRoutes.putDetails(json, queue);
            out.item(placed(json));
        }
    }

    private void writeExchange(Hosted<String> name, ExchangeInfo exchange) {
        exchanges.add(name);
        if (!name.value().startsWith(Declarations.RESERVED_PREFIX)) {
            out.item(placed(Declarations.exchange(name.host(), exchange.declaration())));
        }
    }

    private void writeBindings(List<Hosted<BindingView>> views) {
        out.openArray("bindings");
        BindingRoutes.declarations(views).stream()
                .filter(each -> exchanges.contains(
                        new Hosted<>(each.host(), each.value().source())))
                .filter(each -> (each.value().toExchange() ? exchanges : queues)
                        .contains(new Hosted<>(each.host(), each.value().destination())))
                .sorted(BindingRoutes.ORDER)
                .forEach(each -> out.item(placed(Declarations.binding(each.host(), each.value()))));
        out.closeArray();
    }

    private CompletableFuture<?> section(String name, Supplier<CompletableFuture<?>> items) {
        out.openArray(name);
        return items.get().thenRun(out::closeArray);
    }

    /** A file of one virtual host can go into any. */
    private ObjectNode placed(ObjectNode entry) {
        return isOfOneHost ? entry.without("vhost") : entry;
    }
}
