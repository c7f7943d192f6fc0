package io.millrace.protocol.amqp10;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.engine.command.Barrier;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.InspectExchange;
import io.millrace.engine.command.InspectQueue;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.protocol.shared.Destination;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.apache.qpid.protonj2.types.Symbol;
import org.jspecify.annotations.Nullable;

/** The queues and exchanges that addresses stand for. */
final class Nodes {
    /** A queue that is made for a JMS client obeys JMS's priorities and groups. */
    static final Fields JMS_ARGUMENTS =
            Fields.EMPTY.with("x-max-priority", Value.of(9)).with("x-sticky-groups", Value.of(true));

    /** Service Bus's clients may put their endpoint before a name. */
    private static final Pattern ENDPOINT = Pattern.compile("^(amqps?|sb)://[^/]*/");

    private Nodes() {}

    /** The result is a queue that is made on first use, a queue that must exist, or an exchange. */
    static Destination resolve(String address, NodeType type) {
        Destination parsed;
        try {
            parsed = Destination.parse(address);
        } catch (IllegalArgumentException e) {
            throw Condition.INVALID_FIELD.because("invalid address '" + address + "': " + e.getMessage());
        }
        if (parsed == null && (type != NodeType.UNSTATED || !address.startsWith("/")) && !address.isEmpty()) {
            String name = checked(withoutEndpoint(address));
            parsed = type.isTopic()
                    ? new Destination(Destination.Kind.TOPIC, Destination.TOPIC_EXCHANGE, name)
                    : new Destination(Destination.Kind.QUEUE, name, null);
        }
        if (parsed == null || parsed.kind() == Destination.Kind.TEMP_QUEUE) {
            throw Condition.INVALID_FIELD.because(
                    "invalid address '" + address + "': write /queues/NAME or /exchanges/NAME/KEY");
        }
        boolean mayBeMade = parsed.kind() == Destination.Kind.QUEUE
                && type != NodeType.TEMPORARY_QUEUE
                && !Destination.isReserved(parsed.name());
        return parsed.isExchange() || mayBeMade
                ? parsed
                : new Destination(Destination.Kind.EXISTING_QUEUE, parsed.name(), null);
    }

    static String withoutEndpoint(String address) {
        return ENDPOINT.matcher(address).replaceFirst("");
    }

    static boolean leavesKeyToSubject(String address, Destination destination) {
        return destination.key() == null && address.startsWith("/exchange/");
    }

    static String checked(String name) {
        if (name.getBytes(UTF_8).length > Destination.MAX_NAME_BYTES) {
            throw Condition.INVALID_FIELD.because(
                    "a name or key is longer than " + Destination.MAX_NAME_BYTES + " bytes");
        }
        return name;
    }

    static DeclareQueue declaration(String queue, NodeType type) {
        return new DeclareQueue(
                queue, DeclareQueue.Access.SHARED, true, false, type == NodeType.QUEUE ? JMS_ARGUMENTS : Fields.EMPTY);
    }

    /** Fails unless the node is there, or could be made. A queue that exists is taken as it is. */
    static CompletableFuture<?> find(Endpoint link, Destination destination, NodeType type) {
        String name = destination.name();
        if (destination.isExchange()) {
            return link.ask(name.isEmpty() ? new Barrier() : new InspectExchange(name));
        }
        return link.ask(new InspectQueue(name)).exceptionallyCompose(failure -> {
            // Another client's own queue takes messages, and so does one that this client may not look at.
            if (is(failure, Condition.LOCKED) || is(failure, Condition.UNAUTHORIZED)) {
                return link.ask(new Barrier());
            }
            if (destination.kind() != Destination.Kind.QUEUE) {
                return failedFuture(failure);
            }
            // A rival may just have made it in another way.
            return link.ask(declaration(name, type))
                    .exceptionallyCompose(refusal -> is(refusal, Condition.PRECONDITION_FAILED)
                            ? link.ask(new InspectQueue(name))
                            : failedFuture(refusal));
        });
    }

    /** Makes a node that ends with this link, and returns its address. A topic is only a routing key. */
    static CompletableFuture<String> makeDynamic(Endpoint link, Symbol @Nullable [] capabilities) {
        NodeType type = NodeType.of(capabilities);
        if (type.isTopic()) {
            return completedFuture("/topic/" + unique("temporary-"));
        }
        boolean isForReplies = Capabilities.has(capabilities, Capabilities.VOLATILE_QUEUE);
        String name = unique(isForReplies ? DeclareQueue.REPLIES_PREFIX : "amq.gen-");
        return link.declareOwn(
                        name,
                        isForReplies ? DeclareQueue.Access.REPLIES : DeclareQueue.Access.EXCLUSIVE,
                        type == NodeType.UNSTATED ? Fields.EMPTY : JMS_ARGUMENTS)
                .thenApply(status -> "/queues/" + name);
    }

    /** Nobody can guess it. */
    static String unique(String prefix) {
        return prefix + UUID.randomUUID();
    }

    static boolean is(Throwable failure, Condition condition) {
        return AmqpException.of(failure).condition() == condition;
    }
}
