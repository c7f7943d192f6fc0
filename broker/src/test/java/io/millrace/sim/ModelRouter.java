package io.millrace.sim;

import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.SetBinding;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Value;
import io.millrace.message.selector.Selector;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Exchanges and bindings as plain lists. */
final class ModelRouter {
    private final Map<String, DeclareExchange> exchanges = new HashMap<>();
    private final Set<SetBinding> bindings = new LinkedHashSet<>();

    boolean has(String exchange) {
        return exchange.isEmpty() || exchanges.containsKey(exchange);
    }

    void declare(DeclareExchange declaration) {
        exchanges.putIfAbsent(declaration.name(), declaration);
    }

    void deleteExchange(String name) {
        exchanges.remove(name);
        unbind(binding -> binding.source().equals(name)
                || (binding.toExchange() && binding.destination().equals(name)));
    }

    void forgetQueue(String name) {
        unbind(binding -> !binding.toExchange() && binding.destination().equals(name));
    }

    void set(SetBinding request) {
        SetBinding binding = new SetBinding(
                true,
                request.source(),
                request.destination(),
                request.toExchange(),
                request.key(),
                request.arguments().canonical());
        if (request.present()) {
            bindings.add(binding);
        } else {
            unbind(binding::equals);
        }
    }

    /** The names of the queues that a message is meant for. Those from the default exchange need not exist. */
    Set<String> route(String exchange, Envelope envelope) {
        return route(exchange, envelope, Set.of());
    }

    /** The message's own, unless every way to this queue leads through the exchange that delays. */
    Delay delayOnTheWay(Envelope envelope, String queue) {
        return envelope.headers().get("x-delay") instanceof Value.Scalar millis
                        && millis.bits() > 0
                        && !route(envelope.address().exchange(), envelope, Set.of(Declarations.DELAYING))
                                .contains(queue)
                ? Delay.after(millis.bits())
                : envelope.delay();
    }

    private Set<String> route(String exchange, Envelope envelope, Set<String> avoided) {
        Set<String> queues = new TreeSet<>();
        route(exchange, envelope, new HashSet<>(avoided), queues);
        return queues;
    }

    private void route(String name, Envelope envelope, Set<String> visited, Set<String> queues) {
        DeclareExchange exchange = exchanges.get(name);
        if (name.isEmpty()) {
            queues.addAll(envelope.address().allKeys());
        }
        if (exchange == null || !visited.add(name)) {
            return;
        }
        boolean matched = false;
        for (SetBinding binding : bindings) {
            if (binding.source().equals(name)
                    && NaiveSelector.admits(binding.arguments(), envelope)
                    && NaiveMatch.matches(
                            Objects.toString(exchange.arguments().get("x-delayed-type"), exchange.type()),
                            binding.key(),
                            binding.arguments().without(Selector.ARGUMENT),
                            envelope)) {
                matched = true;
                if (binding.toExchange()) {
                    route(binding.destination(), envelope, visited, queues);
                } else {
                    queues.add(binding.destination());
                }
            }
        }
        Value alternate = exchange.arguments().get("alternate-exchange");
        if (!matched && alternate != null) {
            route(alternate.toString(), envelope, visited, queues);
        }
    }

    private void unbind(Predicate<SetBinding> doomed) {
        List<String> sources =
                bindings.stream().filter(doomed).map(SetBinding::source).toList();
        bindings.removeIf(doomed);
        for (String source : sources) {
            if (has(source)
                    && exchanges.get(source).autoDelete()
                    && bindings.stream().noneMatch(binding -> binding.source().equals(source))) {
                deleteExchange(source);
            }
        }
    }
}
