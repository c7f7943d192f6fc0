package io.millrace.admin.management;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.command.policy.Policy;
import io.millrace.message.Fields;

/** What exists by declaration, as the JSON that PUT, POST and files of definitions share. It goes both ways. */
final class Declarations {
    static final String RESERVED_PREFIX = "amq.";

    private Declarations() {}

    static DeclareQueue queue(String name, Input json, boolean usuallyDurable) {
        return new DeclareQueue(
                name,
                DeclareQueue.Access.SHARED,
                json.get("durable").flag(usuallyDurable),
                json.get("auto_delete").flag(false),
                arguments(json));
    }

    static ObjectNode queue(String host, DeclareQueue queue) {
        return Shapes.object()
                .put("name", queue.name())
                .put("vhost", host)
                .put("durable", queue.durable())
                .put("auto_delete", queue.autoDelete())
                .set("arguments", Shapes.fields(queue.arguments()));
    }

    static DeclareExchange exchange(String name, Input json, boolean usuallyDurable) {
        return new DeclareExchange(
                name,
                json.get("type").isAbsent() ? "direct" : json.get("type").name(),
                json.get("durable").flag(usuallyDurable),
                json.get("auto_delete").flag(false),
                json.get("internal").flag(false),
                arguments(json));
    }

    static ObjectNode exchange(String host, DeclareExchange exchange) {
        return Shapes.object()
                .put("name", exchange.name())
                .put("vhost", host)
                .put("type", exchange.type())
                .put("durable", exchange.durable())
                .put("auto_delete", exchange.autoDelete())
                .put("internal", exchange.internal())
                .set("arguments", Shapes.fields(exchange.arguments()));
    }

    static SetBinding binding(String source, String destination, boolean toExchange, Input json) {
        Input key = json.get("routing_key");
        return new SetBinding(true, source, destination, toExchange, key.isAbsent() ? "" : key.key(), arguments(json));
    }

    static ObjectNode binding(String host, SetBinding binding) {
        return Shapes.object()
                .put("source", binding.source())
                .put("vhost", host)
                .put("destination", binding.destination())
                .put("destination_type", binding.toExchange() ? "exchange" : "queue")
                .put("routing_key", binding.key())
                .set("arguments", Shapes.fields(binding.arguments()));
    }

    static Policy policy(Input json) {

        Input scope = json.get("apply-to");
        Input priority = json.get("priority");
        return new Policy(
                json.get("pattern").text(),
                scope.isAbsent() ? Policy.Scope.ALL : scope.choice(Policy.Scope.values(), Policy.Scope::label),
                priority.isAbsent() ? 0 : priority.number(Integer.MIN_VALUE, Integer.MAX_VALUE),
                json.get("definition").present().fields());
    }

    static ObjectNode policy(Policy policy) {
        return Shapes.object()
                .put("pattern", policy.pattern())
                .put("apply-to", policy.scope().label())
                .put("priority", policy.priority())
                .set("definition", Shapes.fields(policy.definition()));
    }

    static ObjectNode policy(String host, ChangePolicy setting) {
        return Shapes.object()
                .put("vhost", host)
                .put("name", setting.name())
                .setAll(policy(requireNonNull(setting.policy())));
    }

    private static Fields arguments(Input json) {
        return json.get("arguments").fields();
    }
}
