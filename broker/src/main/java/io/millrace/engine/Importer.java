package io.millrace.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.access.Limit;
import io.millrace.engine.command.policy.ChangeParameter;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.command.policy.ImportDefinitions;
import io.millrace.engine.command.policy.ImportDefinitions.Item;
import io.millrace.engine.command.policy.ImportDefinitions.QueuePlan;
import io.millrace.engine.command.policy.Policy;
import io.millrace.engine.policy.Parameters;
import io.millrace.engine.queue.HostPolicies;
import io.millrace.engine.queue.QueueImport;
import io.millrace.engine.queue.StreamsAsQueues;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.routing.Destination;
import io.millrace.engine.routing.Exchange;
import io.millrace.engine.routing.Router;
import io.millrace.engine.session.Client;
import io.millrace.engine.view.Parameter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Carries out one import. Each item goes through the same code as a client's request for it, and at the first refusal all is taken
 * back. No message can come between, so whatever is taken back is empty.
 */
final class Importer {
    private final Map<String, VirtualHost> hosts;
    private final Administration administration;
    private final Parameters parameters;
    private final Client actor;
    private final Deque<Runnable> undo = new ArrayDeque<>();
    private final List<String> skipped = new ArrayList<>();

    Importer(Map<String, VirtualHost> hosts, Administration administration, Parameters parameters, Client actor) {
        this.hosts = hosts;
        this.administration = administration;
        this.parameters = parameters;
        this.actor = actor;
    }

    ImportDefinitions.Result carryOut(ImportDefinitions request) {
        administration.check(request.access());
        try {
            request.access().changes().forEach(this::anticipate);
            forEach(request.parameters(), this::setParameter);
            forEach(request.policies(), this::setPolicy);
            forEach(request.exchanges(), this::declareExchange);
            // Streams come first, since a queue may be fed by one.
            forEach(request.queues().stream().filter(Importer::isStream).toList(), this::declareQueue);
            forEach(request.queues().stream().filter(item -> !isStream(item)).toList(), this::declareQueue);
            forEach(request.bindings(), this::bind);
        } catch (RefusedException e) {
            undo.forEach(Runnable::run);
            throw e;
        }
        administration.apply(request.access(), actor);
        return new ImportDefinitions.Result(skipped);
    }

    /** Users change only at the end, but what goes into a virtual host needs it now, with its defaults and limits. */
    private void anticipate(AccessChange change) {
        if (change instanceof AccessChange.PutHost put) {
            if (!hosts.containsKey(put.name())) {
                administration.createHost(put.name());
                undo.push(() -> requireNonNull(hosts.remove(put.name())).delete());
            }
            changeProfile(put.name(), profile -> profile.with(put));
        } else if (change instanceof AccessChange.SetHostLimit set) {
            changeProfile(set.virtualHost(), profile -> profile.withLimit(set.limit(), set.value()));
        } else if (change instanceof AccessChange.DeleteHost) {
            throw Refusal.Reason.PRECONDITION_FAILED.because("an import deletes no vhost");
        }
    }

    private void changeProfile(String name, UnaryOperator<HostProfile> change) {
        VirtualHost host = require(name);
        HostProfile before = host.profile();
        host.setProfile(change.apply(before));
        undo.push(() -> host.setProfile(before));
    }

    private void setParameter(Item<ChangeParameter> item) {
        ChangeParameter request = item.content();
        String host =
                item.virtualHost().isEmpty() ? "" : require(item.virtualHost()).name();
        Parameter before = parameters.change(host, request, actor.userName());
        undo.push(() -> parameters.change(
                host,
                new ChangeParameter(request.component(), request.name(), before == null ? null : before.json()),
                before == null ? "" : before.user()));
    }

    private void setPolicy(Item<ChangePolicy> item) {
        HostPolicies policies = require(item.virtualHost()).policies();
        ChangePolicy request = item.content();
        Policy before = policies.change(request);
        undo.push(() -> policies.change(new ChangePolicy(request.ofOperator(), request.name(), before)));
    }

    private void declareExchange(Item<DeclareExchange> item) {
        Router router = require(item.virtualHost()).router();
        String name = item.content().name();
        if (router.find(name) != null) {
            skipIfRefused(item, () -> router.declare(item.content()));
        } else {
            router.declare(item.content());
            undo.push(() -> router.delete(new DeleteExchange(name, false)));
        }
    }

    private void declareQueue(Item<QueuePlan> item) {
        VirtualHost host = require(item.virtualHost());
        String name = item.content().declaration().name();
        QueueImport queue = new QueueImport(host, item.content());
        if (host.hasQueue(name) || host.findStream(name) != null) {
            skipIfRefused(item, queue::requireSame);
            return;
        }
        long limit = host.profile().limits().of(Limit.QUEUES);
        if (host.queueCount() >= limit) {
            throw Refusal.Reason.AGAINST_POLICY.because(
                    "the queue limit in vhost '" + host.name() + "' (" + limit + ") is reached");
        }
        queue.create(undo::push);
    }

    private void bind(Item<SetBinding> item) {
        VirtualHost host = require(item.virtualHost());
        SetBinding binding = item.content();
        Router router = host.router();
        Exchange source = router.require(binding.source());
        Destination destination = binding.toExchange()
                ? router.require(binding.destination())
                : host.findTarget(binding.destination(), actor.id());
        if (destination == null) {
            throw Refusal.Reason.NOT_FOUND.because("no " + host.describeQueue(binding.destination()));
        }
        if (router.bind(source, destination, binding.key(), binding.arguments())) {
            undo.push(() -> router.retract(source, destination, binding.key(), binding.arguments()));
        }
    }

    private void skipIfRefused(Item<?> item, Runnable comparison) {
        try {
            comparison.run();
        } catch (RefusedException e) {
            skipped.add(item.place() + ": it exists, and stays as it is: "
                    + e.refusal().text());
        }
    }

    private VirtualHost require(String name) {
        VirtualHost host = hosts.get(name);
        if (host == null) {
            throw Refusal.Reason.NOT_FOUND.because("there is no vhost '" + name + "'");
        }
        return host;
    }

    private static boolean isStream(Item<QueuePlan> item) {
        return StreamsAsQueues.isMeantBy(item.content().declaration());
    }

    private static <T> void forEach(List<Item<T>> items, Consumer<Item<T>> action) {
        for (Item<T> item : items) {
            try {
                action.accept(item);
            } catch (RefusedException e) {
                throw Refusal.Reason.PRECONDITION_FAILED.because(
                        item.place() + ": " + e.refusal().text());
            }
        }
    }
}
