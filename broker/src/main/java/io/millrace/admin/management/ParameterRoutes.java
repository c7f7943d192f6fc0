package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.GET;
import static io.netty.handler.codec.http.HttpMethod.PUT;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.Json;
import io.millrace.admin.Response;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.policy.ChangeParameter;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.view.Catalog;
import io.millrace.engine.view.HostCatalog;
import io.millrace.engine.view.Parameter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Runtime parameters, and global ones. Their values may hold passwords, so even a look needs the tag policymaker. */
final class ParameterRoutes {
    /** The component under which RabbitMQ shows and exports the operator's policies. */
    static final String OPERATOR_POLICY = "operator_policy";

    private static final String CLUSTER_NAME = "cluster_name";
    private static final String ONE = "parameters/{component}/{vhost}/{name}";
    private static final String GLOBAL = "global-parameters/{name}";

    private ParameterRoutes() {}

    static void addTo(ManagementApi api) {
        for (String path : List.of("parameters", "parameters/{component}", "parameters/{component}/{vhost}")) {
            api.serve(GET, path, Tag.POLICYMAKER, errand -> select(errand).thenCompose(found -> list(errand, found)));
        }
        api.serve(GET, ONE, Tag.POLICYMAKER, errand -> select(errand).thenApply(found -> show(errand, found)));
        api.serve(PUT, ONE, Tag.POLICYMAKER, ParameterRoutes::put);
        api.serve(DELETE, ONE, Tag.POLICYMAKER, errand -> delete(errand, errand.governedHost(), component(errand)));
        api.serve(
                GET,
                "global-parameters",
                Tag.POLICYMAKER,
                errand -> globals(errand).thenCompose(found -> list(errand, found)));
        api.serve(GET, GLOBAL, Tag.POLICYMAKER, errand -> globals(errand).thenApply(found -> show(errand, found)));
        api.serve(
                PUT,
                GLOBAL,
                Tag.POLICYMAKER,
                errand -> errand.call(
                                Connect.NO_HOST,
                                global(errand.newName("name"), errand.body().get("value")))
                        .thenApply(result -> Shapes.put(result.existed())));
        api.serve(DELETE, GLOBAL, Tag.POLICYMAKER, errand -> delete(errand, Connect.NO_HOST, ChangeParameter.GLOBAL));
        api.get(
                "cluster-name",
                errand -> clusterName(errand)
                        .thenApply(name -> Shapes.ok(Shapes.object().put("name", name))));
        api.serve(
                PUT,
                "cluster-name",
                Tag.ADMINISTRATOR,
                errand -> errand.call(
                                Connect.NO_HOST,
                                global(CLUSTER_NAME, errand.body().get("name")))
                        .thenApply(result -> Response.noContent()));
    }

    static ChangeParameter global(String name, Input value) {
        if (name.equals(CLUSTER_NAME)) {
            var unused = value.name();
        }
        return new ChangeParameter(ChangeParameter.GLOBAL, name, value.json());
    }

    static CompletableFuture<List<Parameter>> globals(Errand errand) {
        return errand.survey(catalog -> catalog.parameters(ChangeParameter.GLOBAL));
    }

    static CompletableFuture<String> clusterName(Errand errand) {
        return globals(errand)
                .thenApply(all -> all.stream()
                        .filter(each -> each.name().equals(CLUSTER_NAME))
                        .map(each -> Json.tree(each.json()).asText())
                        .findFirst()
                        .orElse("millrace"));
    }

    /** Those of these virtual hosts, with the operator's policies. */
    static CompletableFuture<List<Parameter>> gather(Errand errand, List<String> hosts) {
        Set<String> wanted = Set.copyOf(hosts);
        return errand.survey(Catalog::parameters)
                .thenCompose(stored -> errand.gather(hosts, HostCatalog::policies)
                        .thenApply(policies -> Stream.concat(
                                        stored.stream().filter(each -> wanted.contains(each.virtualHost())),
                                        policies.stream()
                                                .filter(each -> each.value().ofOperator())
                                                .map(ParameterRoutes::asParameter))
                                .toList()));
    }

    static ObjectNode describe(Parameter parameter) {
        ObjectNode json = Shapes.object().put("name", parameter.name());
        if (!parameter.component().equals(ChangeParameter.GLOBAL)) {
            json.put("vhost", parameter.virtualHost()).put("component", parameter.component());
        }
        return json.set("value", Json.tree(parameter.json()));
    }

    private static CompletableFuture<List<Parameter>> select(Errand errand) {
        String component = errand.parameters().get("component");
        List<String> hosts = errand.parameters().containsKey("vhost")
                ? List.of(errand.governedHost())
                : errand.hosts().stream().filter(errand::mayGovern).toList();
        return gather(errand, hosts)
                .thenApply(all -> Stream.concat(all.stream(), hosts.stream().flatMap(host -> limitsOf(errand, host)))
                        .filter(each -> component == null || each.component().equals(component))
                        .toList());
    }

    private static CompletableFuture<Response> list(Errand errand, List<Parameter> all) {
        return Listing.of(errand, all, Parameter::name, ParameterRoutes::describe);
    }

    private static Response show(Errand errand, List<Parameter> all) {
        String name = errand.parameter("name");
        return all.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .map(found -> Listing.one(errand, describe(found)))
                .orElseThrow(() -> Errand.notFound("parameter '" + name + "'"));
    }

    private static CompletableFuture<Response> put(Errand errand) {
        String host = errand.governedHost();
        String name = errand.newName("name");
        ParameterComponent component = errand.api().components().get(component(errand));
        if (component == null) {
            throw Shapes.badRequest("the component '" + component(errand) + "' is not supported");
        }
        Input value = errand.body().get("value").present();
        component.check(errand.request(), host, name, value.node());
        return errand.call(host, new ChangeParameter(component.name(), name, value.json()))
                .thenApply(result -> Shapes.put(result.existed()));
    }

    private static CompletableFuture<Response> delete(Errand errand, String host, String component) {
        String name = errand.parameter("name");
        return errand.call(host, new ChangeParameter(component, name, null))
                .thenApply(result -> Shapes.deleted(result.existed(), "parameter '" + name + "'"));
    }

    /** For a change. */
    private static String component(Errand errand) {
        String name = errand.parameter("component");
        if (name.equals(OPERATOR_POLICY) || name.equals(AccessDefinitions.HOST_LIMITS)) {
            throw Shapes.badRequest(
                    "change these under /api/" + (name.equals(OPERATOR_POLICY) ? "operator-policies" : name));
        }
        return name;
    }

    private static Parameter asParameter(Hosted<ChangePolicy> setting) {
        String json =
                Declarations.policy(requireNonNull(setting.value().policy())).toString();
        return new Parameter(setting.host(), OPERATOR_POLICY, setting.value().name(), json, "");
    }

    static Stream<Parameter> limitsOf(Errand errand, String host) {
        ObjectNode limits = AccessShapes.limits(errand.profile(host).limits());
        return limits.isEmpty()
                ? Stream.empty()
                : Stream.of(new Parameter(host, AccessDefinitions.HOST_LIMITS, "limits", limits.toString(), ""));
    }
}
