package io.millrace.admin.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Request;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.ChangeAccess;
import io.millrace.engine.command.policy.ChangeParameter;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.command.policy.ImportDefinitions;
import io.millrace.engine.command.policy.ImportDefinitions.Item;
import io.millrace.engine.command.policy.ImportDefinitions.QueuePlan;
import io.millrace.engine.command.policy.Policy;
import io.millrace.engine.view.Directory;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.node.Authenticator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file of definitions. What is wrong refuses the whole file. What is sound, but for a feature that is not here, is left out
 * and named.
 */
final class DefinitionsFile {
    private static final List<String> OF_A_HOST = List.of("parameters", "policies", "queues", "exchanges", "bindings");
    private static final List<String> OF_THE_CLUSTER =
            List.of("users", "vhosts", "permissions", "topic_permissions", "global_parameters");

    /** These say where the file is from. */
    private static final Pattern PREAMBLE = Pattern.compile(
            "rabbit_version|rabbitmq_\\w+|product_\\w+|original_\\w+|explanation|description|metadata|limits");

    /** These global parameters are the exporter's own bookkeeping. */
    private static final List<String> PRIVATE_PARAMETERS =
            List.of("internal_cluster_id", "imported_definition_hash_value");

    private static final Pattern KEYS_OF_PLUGINS =
            Pattern.compile("federation-upstream(-set|-pattern)?|shards-per-node|routing-key|x-message-deduplication");

    private final Input root;
    private final Map<String, ParameterComponent> components;
    private final @Nullable Request sender;
    private final @Nullable String onlyHost;
    private final List<String> skipped = new ArrayList<>();
    private final Set<Hosted<String>> skippedQueues = new HashSet<>();
    private final Set<Hosted<String>> skippedExchanges = new HashSet<>();
    private final List<Item<ChangeParameter>> parameters = new ArrayList<>();
    private final List<Item<ChangePolicy>> policies = new ArrayList<>();
    private final List<Item<DeclareExchange>> exchanges = new ArrayList<>();
    private final List<Item<QueuePlan>> queues = new ArrayList<>();
    private final List<Item<SetBinding>> bindings = new ArrayList<>();

    /**
     * @param sender null at start-up
     * @param onlyHost the virtual host that all is to go into, or null if each entry names its own
     */
    DefinitionsFile(
            Input root,
            Map<String, ParameterComponent> components,
            @Nullable Request sender,
            @Nullable String onlyHost) {
        this.root = root;
        this.components = components;
        this.sender = sender;
        this.onlyHost = onlyHost;
    }

    /** @param protectedUser one whose login the file must leave alone, or null */
    ImportDefinitions toRequest(Authenticator authenticator, @Nullable String protectedUser) {
        root.names().forEach(this::reviewSection);
        read("global_parameters", this::readGlobal, "name", "value");
        read("parameters", this::readParameter, "vhost", "component", "name", "value");
        read(
                "policies",
                entry -> readPolicy(entry, entry, false),
                "vhost",
                "name",
                "pattern",
                "apply-to",
                "definition",
                "priority");
        read(
                "exchanges",
                this::readExchange,
                "vhost",
                "name",
                "type",
                "durable",
                "auto_delete",
                "internal",
                "arguments");
        read(
                "queues",
                this::readQueue,
                "vhost",
                "name",
                "type",
                "durable",
                "auto_delete",
                "arguments",
                "labels",
                "settings");
        read(
                "bindings",
                this::readBinding,
                "vhost",
                "source",
                "destination",
                "destination_type",
                "routing_key",
                "arguments",
                "properties_key");
        return new ImportDefinitions(
                readAccess(authenticator, protectedUser), parameters, policies, exchanges, queues, bindings);
    }

    List<String> skipped() {
        return skipped;
    }

    private void reviewSection(String name) {
        if (OF_THE_CLUSTER.contains(name) && onlyHost != null) {
            skipped.add("the section '" + name + "' does not belong to one vhost");
            ((ObjectNode) root.node()).remove(name);
        } else if (!OF_THE_CLUSTER.contains(name)
                && !OF_A_HOST.contains(name)
                && !PREAMBLE.matcher(name).matches()) {
            skipped.add("the section '" + name + "' is not known");
        }
    }

    private void read(String section, Consumer<Input> reader, String... members) {
        List<String> known = List.of(members);
        for (Input entry : root.get(section).items()) {
            entry.require(entry.node().isObject(), "must be an object");
            if (onlyHost != null) {
                ((ObjectNode) entry.node()).put("vhost", onlyHost);
            }
            reader.accept(entry);
            entry.names().stream()
                    .filter(name -> !known.contains(name))
                    .forEach(name -> skip(entry, "the field '" + name + "' is not known"));
        }
    }

    private void readGlobal(Input entry) {
        String name = entry.get("name").name();
        if (!PRIVATE_PARAMETERS.contains(name)) {
            parameters.add(
                    new Item<>(entry.place(), Connect.NO_HOST, ParameterRoutes.global(name, entry.get("value"))));
        }
    }

    private void readParameter(Input entry) {
        String host = hostOf(entry);
        String name = entry.get("name").name();
        String kind = entry.get("component").name();
        Input value = entry.get("value").present();
        ParameterComponent component = components.get(kind);
        if (kind.equals(ParameterRoutes.OPERATOR_POLICY)) {
            readPolicy(entry, value, true);
        } else if (component != null) {
            try {
                component.check(sender, host, name, value.node());
                parameters.add(item(entry, new ChangeParameter(kind, name, value.json())));
            } catch (HttpRefusal refusal) {
                throw Shapes.badRequest(entry.place() + ": " + Import.reasonOf(refusal));
            }
        } else if (!kind.equals(AccessDefinitions.HOST_LIMITS)) {
            skip(entry, "parameter '" + name + "' is for the component '" + kind + "', which is not supported");
        }
    }

    private void readPolicy(Input entry, Input content, boolean ofOperator) {
        String name = entry.get("name").name();
        Policy policy = Declarations.policy(content);
        Fields definition = policy.definition();
        for (String key : policy.definition().entries().keySet()) {
            if (KEYS_OF_PLUGINS.matcher(key).matches()) {
                definition = definition.without(key);
                skip(entry, "the key '" + key + "' of policy '" + name + "' is not supported");
            }
        }
        if (definition.entries().isEmpty() && !policy.definition().entries().isEmpty()) {
            skip(entry, "policy '" + name + "' has no other key");
        } else {
            policies.add(item(
                    entry,
                    new ChangePolicy(
                            ofOperator,
                            name,
                            new Policy(policy.pattern(), policy.scope(), policy.priority(), definition))));
        }
    }

    private void readExchange(Input entry) {
        String name = entry.get("name").key();
        if (name.isEmpty() || name.startsWith(Declarations.RESERVED_PREFIX)) {
            if (!isStandard(name)) {
                skip(entry, "the name of exchange '" + name + "' is reserved");
            }
            return;
        }
        entry.get("type").present();
        DeclareExchange exchange = Declarations.exchange(entry.get("name").name(), entry, true);
        if (exchange.type().startsWith("x-") && !OverviewRoutes.EXCHANGE_TYPES.contains(exchange.type())) {
            skippedExchanges.add(new Hosted<>(hostOf(entry), name));
            skip(entry, "exchange '" + name + "' is of the type '" + exchange.type() + "', which is not supported");
        } else {
            exchanges.add(item(entry, exchange));
        }
    }

    private void readQueue(Input entry) {
        String name = entry.get("name").name();
        DeclareQueue queue = Declarations.queue(name, entry, true);
        // Older releases of RabbitMQ export the type beside the arguments, or as "undefined" among them.
        Value declared = queue.arguments().get("x-queue-type");
        String type = declared != null && !declared.toString().equals("undefined")
                ? declared.toString()
                : entry.get("type").text("").replaceAll("^rabbit_|_queue$", "");
        if (name.startsWith(Declarations.RESERVED_PREFIX) || type.startsWith("rabbit_")) {
            skippedQueues.add(new Hosted<>(hostOf(entry), name));
            skip(entry, "queue '" + name + "' is one that a broker makes for itself");
            return;
        }
        Fields arguments = type.isEmpty()
                ? queue.arguments().without("x-queue-type")
                : queue.arguments().with("x-queue-type", Value.of(type));
        Input details = entry.get(type.equals("stream") ? "settings" : "labels");
        SortedMap<String, String> texts = new TreeMap<>();
        details.names().forEach(key -> texts.put(key, details.get(key).text()));
        queues.add(item(
                entry,
                new QueuePlan(
                        new DeclareQueue(name, queue.access(), queue.durable(), queue.autoDelete(), arguments),
                        details.isAbsent() ? null : texts)));
    }

    private void readBinding(Input entry) {
        String host = hostOf(entry);
        String source = entry.get("source").key();
        String destination = entry.get("destination").name();
        boolean toExchange = entry.get("destination_type")
                .choice(List.of("queue", "exchange"))
                .equals("exchange");
        SetBinding binding = Declarations.binding(source, destination, toExchange, entry);
        if (isSkipped(host, source)
                || (toExchange
                        ? isSkipped(host, destination)
                        : skippedQueues.contains(new Hosted<>(host, destination)))) {
            skip(entry, "the binding from '" + source + "' to '" + destination + "' has an end that was left out");
        } else if (!source.isEmpty() || toExchange || !binding.key().equals(destination)) {
            bindings.add(item(entry, binding));
        }
    }

    private ChangeAccess readAccess(Authenticator authenticator, @Nullable String protectedUser) {
        List<AccessChange> changes = new ArrayList<>();
        if (protectedUser != null) {
            changes.add(new AccessChange.PutUser(protectedUser, null, null));
        }
        for (AccessChange change :
                AccessDefinitions.read(root, authenticator::hashHere).changes()) {
            if (change instanceof AccessChange.PutUser put && put.name().equals(protectedUser)) {
                skipped.add("the password and tags of user '" + protectedUser + "' come from the settings");
            } else if (!(change instanceof AccessChange.SetScram scram
                    && scram.user().equals(protectedUser))) {
                changes.add(change);
            }
        }
        requireKnown(changes, authenticator.directory());
        return new ChangeAccess(changes);
    }

    /** The engine would refuse these too, but could not say where. */
    private void requireKnown(List<AccessChange> changes, Directory directory) {
        Set<String> users = new HashSet<>(directory.usersByName().keySet());
        Set<String> hosts = new HashSet<>(directory.hostsByName().keySet());
        for (AccessChange change : changes) {
            if (change instanceof AccessChange.PutUser put) {
                users.add(put.name());
            } else if (change instanceof AccessChange.PutHost put) {
                hosts.add(put.name());
            }
        }
        for (String section : List.of("permissions", "topic_permissions", "parameters")) {
            for (Input entry : root.get(section).items()) {
                Input user = entry.get("user");
                user.require(user.isAbsent() || users.contains(user.text()), "names no user");
                entry.get("vhost").require(hosts.contains(hostOf(entry)), "names no vhost");
            }
        }
    }

    private boolean isSkipped(String host, String exchange) {
        return exchange.startsWith(Declarations.RESERVED_PREFIX)
                ? !isStandard(exchange)
                : skippedExchanges.contains(new Hosted<>(host, exchange));
    }

    private static boolean isStandard(String exchange) {
        return exchange.matches("|amq\\.(direct|fanout|topic|headers|match)");
    }

    private static String hostOf(Input entry) {
        Input host = entry.get("vhost");
        host.require(!host.isAbsent(), "is missing; a file of one vhost must be imported into a vhost");
        return host.name();
    }

    private static <T> Item<T> item(Input entry, T content) {
        return new Item<>(entry.place(), hostOf(entry), content);
    }

    private void skip(Input entry, String why) {
        skipped.add(entry.place() + ": " + why);
    }
}
