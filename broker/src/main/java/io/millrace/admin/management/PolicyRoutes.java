package io.millrace.admin.management;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.Response;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.view.HostCatalog;
import io.millrace.engine.view.Ruling;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Policies, and the operator's. */
final class PolicyRoutes {
    private final boolean ofOperator;

    private PolicyRoutes(boolean ofOperator) {
        this.ofOperator = ofOperator;
    }

    static void addTo(ManagementApi api) {
        new PolicyRoutes(false).addTo(api, "policies", Tag.POLICYMAKER);
        new PolicyRoutes(true).addTo(api, "operator-policies", Tag.ADMINISTRATOR);
    }

    static void putNames(ObjectNode json, Ruling ruling) {
        if (!ruling.policy().isEmpty()) {
            json.put("policy", ruling.policy());
        }
        if (!ruling.operatorPolicy().isEmpty()) {
            json.put("operator_policy", ruling.operatorPolicy());
        }
    }

    private void addTo(ManagementApi api, String path, Tag toChange) {
        String one = path + "/{vhost}/{name}";
        ManagementApi.Action list = this::list;
        api.get(path, list);
        api.get(path + "/{vhost}", list);
        api.get(one, this::show);
        api.serve(PUT, one, toChange, this::put);
        api.serve(DELETE, one, toChange, this::delete);
    }

    private CompletableFuture<Response> list(Errand errand) {
        return errand.gather(errand.hosts(), this::policiesOf)
                .thenCompose(all -> Listing.of(
                        errand,
                        all,
                        each -> each.value().name(),
                        each -> Declarations.policy(each.host(), each.value())));
    }

    private CompletableFuture<Response> show(Errand errand) {
        String name = errand.parameter("name");
        return errand.<ChangePolicy>find(
                        "policy '" + name + "'",
                        host -> policiesOf(host).stream()
                                .filter(each -> each.name().equals(name))
                                .findFirst()
                                .orElse(null))
                .thenApply(found -> Listing.one(errand, Declarations.policy(errand.host(), found)));
    }

    private CompletableFuture<Response> put(Errand errand) {
        String host = errand.governedHost();
        return errand.call(
                        host, new ChangePolicy(ofOperator, errand.newName("name"), Declarations.policy(errand.body())))
                .thenApply(result -> Shapes.put(result.existed()));
    }

    private CompletableFuture<Response> delete(Errand errand) {
        String name = errand.parameter("name");
        return errand.call(errand.governedHost(), new ChangePolicy(ofOperator, name, null))
                .thenApply(result -> Shapes.deleted(result.existed(), "policy '" + name + "'"));
    }

    private List<ChangePolicy> policiesOf(HostCatalog host) {
        return host.policies().stream()
                .filter(each -> each.ofOperator() == ofOperator)
                .toList();
    }
}
