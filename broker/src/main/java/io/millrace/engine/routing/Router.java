package io.millrace.engine.routing;

import static io.millrace.engine.command.Refusal.Reason.ACCESS_REFUSED;
import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;
import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.SmallSets;
import io.millrace.engine.core.Stored;
import io.millrace.engine.meter.Meter;
import io.millrace.engine.view.BindingView;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.store.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The exchanges and bindings of one virtual host. */
public final class Router {
    private static final String DEFAULT_EXCHANGE = "";
    private static final String RESERVED_PREFIX = "amq.";
    private static final Comparator<Destination> BY_ID = Comparator.comparingLong(Destination::id);

    private final Store store;
    private final long hostId;
    private final String hostName;
    private final Meter hostMeter;
    private final Meter defaultMeter;
    private final Function<String, @Nullable Target> targets;
    private final Map<String, Exchange> exchanges = new HashMap<>();
    private final NavigableSet<String> names = new TreeSet<>();
    private final Map<Binding.Identity, Binding> bindings = new HashMap<>();

    /** Each set is in the order of creation. */
    private final Map<Long, Set<Binding>> bindingsByDestination = new HashMap<>();

    private Consumer<Exchange> onCreated = exchange -> {};

    /** @param targets the host's queues and streams by name, to which the default exchange routes */
    public Router(
            Store store, long hostId, String hostName, Meter hostMeter, Function<String, @Nullable Target> targets) {
        this.store = store;
        this.hostId = hostId;
        this.hostName = hostName;
        this.hostMeter = hostMeter;
        this.defaultMeter = new Meter(hostMeter);
        this.targets = targets;
    }

    public static void loadExchanges(Store store, Restored restored, LongFunction<Router> routerOfHost) {
        store.load(Stored.EXCHANGE, saved -> {
            Router router = routerOfHost.apply(saved.state().number());
            Exchange exchange = restored.add(new Exchange(store, saved, router, DeclareExchange.read(saved.state())));
            router.exchanges.put(exchange.name(), exchange);
            router.names.add(exchange.name());
        });
    }

    public static void loadBindings(Store store, Restored restored) {
        store.load(Stored.BINDING, saved -> {
            Binding binding = new Binding(store, saved, restored);
            binding.source().router().add(binding);
        });
    }

    /** The listener hears of each new exchange. */
    public void listen(Consumer<Exchange> only) {
        onCreated = only;
    }

    public void createStandardExchanges() {
        for (String type : List.of("direct", "fanout", "topic", "headers")) {
            create(new DeclareExchange(RESERVED_PREFIX + type, type, true, false, false, Fields.EMPTY));
        }
        create(new DeclareExchange(RESERVED_PREFIX + "match", "headers", true, false, false, Fields.EMPTY));
    }

    public void declare(DeclareExchange declaration) {
        String name = declaration.name();
        Arguments arguments = new Arguments(declaration.arguments(), describe(name));
        BindingIndex.forType(declaration.type(), arguments);
        Exchange existing = find(name);
        if (existing != null) {
            DeclareExchange current = existing.declaration();
            arguments.requireSame("type", declaration.type(), current.type());
            arguments.requireSame("durable", declaration.durable(), current.durable());
            arguments.requireSame("auto_delete", declaration.autoDelete(), current.autoDelete());
            arguments.requireSame("internal", declaration.internal(), current.internal());
            arguments.requireSameArgument(Exchange.ALTERNATE, current.arguments());
            if (existing.delays()) {
                arguments.requireSameArgument(DelayedTarget.ROUTING, current.arguments());
            }
        } else if (name.startsWith(RESERVED_PREFIX)) {
            throw ACCESS_REFUSED.because("exchange name '" + name + "' contains reserved prefix 'amq.*'");
        } else {
            arguments.name(Exchange.ALTERNATE);
            create(declaration);
        }
    }

    public void delete(DeleteExchange request) {
        String name = request.name();
        Exchange exchange = find(name);
        if (name.startsWith(RESERVED_PREFIX)) {
            throw ACCESS_REFUSED.because("deletion of system " + describe(name) + " not allowed");
        }
        if (exchange != null) {
            if (request.ifUnused() && !exchange.bindings().isEmpty()) {
                throw PRECONDITION_FAILED.because(describe(name) + " in use");
            }
            removeAll(detach(exchange));
        }
    }

    public void deleteAll() {
        for (Exchange exchange : exchanges.values().stream().sorted(BY_ID).toList()) {
            if (!exchange.isDeleted()) {
                removeAll(detach(exchange));
            }
        }
    }

    /** Refuses the default exchange, which can only be published to. */
    public @Nullable Exchange find(String name) {
        if (name.equals(DEFAULT_EXCHANGE)) {
            throw ACCESS_REFUSED.because("operation not permitted on the default exchange");
        }
        return exchanges.get(name);
    }

    /** In no defined order. */
    public Collection<Exchange> exchanges() {
        return Collections.unmodifiableCollection(exchanges.values());
    }

    public NavigableSet<String> names() {
        return Collections.unmodifiableNavigableSet(names);
    }

    /** In no defined order. It copies only references, so that even a long list is quickly made. */
    public List<BindingView> listBindings() {
        return new ArrayList<>(bindings.values());
    }

    public List<BindingView> listBindingsFrom(Exchange source) {
        return new ArrayList<>(source.bindings());
    }

    public List<BindingView> listBindingsTo(Destination destination) {
        return new ArrayList<>(bindingsTo(destination));
    }

    public Exchange require(String name) {
        Exchange exchange = find(name);
        if (exchange == null) {
            throw NOT_FOUND.because("no " + describe(name));
        }
        return exchange;
    }

    /** Returns the exchange's meter. */
    public Meter requireOpenToPublishers(String name) {
        if (name.equals(DEFAULT_EXCHANGE)) {
            return defaultMeter;
        }
        Exchange exchange = require(name);
        if (exchange.declaration().internal()) {
            throw ACCESS_REFUSED.because("cannot publish to internal " + describe(name));
        }
        return exchange.meter();
    }

    public @Nullable Meter meterOf(String name) {
        Exchange exchange = exchanges.get(name);
        return exchange != null ? exchange.meter() : name.equals(DEFAULT_EXCHANGE) ? defaultMeter : null;
    }

    /** Returns whether the binding is new. */
    public boolean bind(Exchange source, Destination destination, String key, Fields arguments) {
        source.check(key, new Arguments(arguments, "a binding to " + describe(source.name())));
        boolean isNew =
                !bindings.containsKey(new Binding.Identity(source.id(), destination.id(), key, arguments.canonical()));
        if (isNew) {
            add(new Binding(store, source, destination, key, arguments));
        }
        return isNew;
    }

    /** Takes back a new binding as if it had never been, so that an auto-delete exchange stays. */
    public void retract(Exchange source, Destination destination, String key, Fields arguments) {
        remove(requireNonNull(
                bindings.get(new Binding.Identity(source.id(), destination.id(), key, arguments.canonical()))));
    }

    public void unbind(Exchange source, Destination destination, String key, Fields arguments) {
        Binding binding = bindings.get(new Binding.Identity(source.id(), destination.id(), key, arguments.canonical()));
        if (binding != null) {
            removeAll(List.of(binding));
        }
    }

    /** Of each binding between these two that has this key. */
    public List<Fields> argumentsOf(String source, Destination destination, String key) {
        return bindingsTo(destination).stream()
                .filter(binding ->
                        binding.key().equals(key) && binding.source().name().equals(source))
                .map(Binding::arguments)
                .toList();
    }

    public void unbindAll(Destination destination) {
        removeAll(bindingsTo(destination));
    }

    /** The queues and streams that a message goes to: each once, in the order of their creation. */
    public List<Target> route(Envelope envelope) {
        Address address = envelope.address();
        if (address.exchange().equals(DEFAULT_EXCHANGE) && address.hasOneKey()) {
            Target only = targets.apply(address.key());
            return only == null ? List.of() : List.of(only);
        }
        List<Destination> found = new ArrayList<>(4);
        addExchange(address.exchange(), address, found);
        Set<Exchange> visited = new HashSet<>(2);
        boolean metDelay = follow(envelope, found, visited, true);
        List<Target> atOnce = distinctTargets(found);
        return metDelay ? withDelayed(envelope, found, visited, atOnce) : atOnce;
    }

    Meter hostMeter() {
        return hostMeter;
    }

    long hostId() {
        return hostId;
    }

    /** Adds all that the found exchanges lead to. Returns whether it stopped at one that delays this message. */
    private boolean follow(Envelope envelope, List<Destination> found, Set<Exchange> visited, boolean stopAtDelay) {
        boolean stopped = false;
        for (int next = 0; next < found.size(); next++) {
            if (!(found.get(next) instanceof Exchange exchange)) {
                continue;
            }
            if (stopAtDelay && exchange.delays() && (stopped || DelayedTarget.millisOf(envelope) > 0)) {
                stopped = true;
            } else if (visited.add(exchange)) {
                int before = found.size();
                exchange.match(envelope, found);
                if (found.size() == before && exchange.alternate() != null) {
                    addExchange(exchange.alternate(), envelope.address(), found);
                }
            }
        }
        return stopped;
    }

    /** A queue that the message also reaches without a delay gets it once, and now. */
    private List<Target> withDelayed(
            Envelope envelope, List<Destination> found, Set<Exchange> visited, List<Target> atOnce) {
        follow(envelope, found, visited, false);
        long millis = DelayedTarget.millisOf(envelope);
        Set<Target> undelayed = new HashSet<>(atOnce);
        return distinctTargets(found).stream()
                .map(target -> undelayed.contains(target) ? target : new DelayedTarget(target, millis))
                .toList();
    }

    private static List<Target> distinctTargets(List<Destination> found) {
        if (found.size() == 2 && found.get(0) instanceof Exchange && found.get(1) instanceof Target only) {
            return List.of(only);
        }
        found.sort(BY_ID);
        List<Target> distinct = new ArrayList<>(found.size());
        long previous = 0;
        for (Destination destination : found) {
            if (destination.id() != previous && destination instanceof Target target) {
                distinct.add(target);
            }
            previous = destination.id();
        }
        return distinct;
    }

    private void addExchange(String name, Address address, List<Destination> found) {
        if (name.equals(DEFAULT_EXCHANGE)) {
            address.allKeys().stream().map(targets).filter(Objects::nonNull).forEach(found::add);
        } else if (exchanges.containsKey(name)) {
            found.add(exchanges.get(name));
        }
    }

    private void create(DeclareExchange declaration) {
        Exchange exchange = new Exchange(store, this, declaration);
        exchanges.put(exchange.name(), exchange);
        names.add(exchange.name());
        onCreated.accept(exchange);
    }

    private void add(Binding binding) {
        bindings.put(binding.identity(), binding);
        bindingsByDestination.put(
                binding.destination().id(), SmallSets.with(bindingsTo(binding.destination()), binding));
        binding.source().add(binding);
    }

    private void remove(Binding binding) {
        binding.delete();
        bindings.remove(binding.identity());
        Set<Binding> siblings = SmallSets.without(bindingsTo(binding.destination()), binding);
        bindingsByDestination.compute(binding.destination().id(), (id, old) -> siblings.isEmpty() ? null : siblings);
        binding.source().remove(binding);
    }

    /** An auto-delete exchange goes with its last binding, and that may take others along. */
    private void removeAll(Collection<Binding> first) {
        ArrayDeque<Binding> doomed = new ArrayDeque<>(first);
        for (Binding binding = doomed.poll(); binding != null; binding = doomed.poll()) {
            if (binding.isDeleted()) {
                continue;
            }
            remove(binding);
            Exchange source = binding.source();
            if (source.declaration().autoDelete() && source.bindings().isEmpty() && !source.isDeleted()) {
                doomed.addAll(detach(source));
            }
        }
    }

    /** Deletes an exchange, and returns the bindings from and to it. */
    private List<Binding> detach(Exchange exchange) {
        exchange.delete();
        exchanges.remove(exchange.name());
        names.remove(exchange.name());
        return Stream.concat(exchange.bindings().stream(), bindingsTo(exchange).stream())
                .toList();
    }

    private Set<Binding> bindingsTo(Destination destination) {
        return bindingsByDestination.getOrDefault(destination.id(), Collections.emptySet());
    }

    private String describe(String exchange) {
        return "exchange '" + exchange + "' in vhost '" + hostName + "'";
    }
}
