package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.engine.command.Barrier;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.InspectExchange;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.protocol.shared.Destination;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.TerminusDurability;
import org.apache.qpid.protonj2.types.messaging.TerminusExpiryPolicy;

/** A receiver's claim on an exchange: a queue that is bound to it. One with a name may be shared, or outlast its links, or both. */
final class Subscription {
    /** The queue arguments that say what a named subscription was made for. */
    static final String ADDRESS = "x-subscription-address";

    private static final String BINDING = "x-subscription-filter";

    private final Endpoint link;
    private final Source source;
    private final Destination destination;
    private final Fields bindingArguments;

    Subscription(Endpoint link, Source source, Destination destination, Fields bindingArguments) {
        this.link = link;
        this.source = source;
        this.destination = destination;
        this.bindingArguments = bindingArguments;
    }

    /** What follows a bar in the link's name only tells the sharers apart. */
    static String queueName(Endpoint link, boolean isDurable, boolean isGlobal) {
        String name = link.request.getName();
        int bar = name.indexOf('|');
        String owner = isGlobal
                ? ""
                : link.conversation
                        .opening()
                        .getContainerId()
                        .replace("%", "%25")
                        .replace(":", "%3A");
        return Nodes.checked((isDurable ? "durable-subscription:" : "shared-subscription:") + owner + ":"
                + (bar < 0 ? name : name.substring(0, bar)));
    }

    /** The arguments of its queue, if there is one. */
    static CompletableFuture<Optional<Fields>> describe(Endpoint link, String queue) {
        return link.ask(new Barrier())
                .thenCompose(current -> link.conversation.query(
                        host -> Optional.ofNullable(host.sharedQueues().definition(queue))
                                .map(QueueDefinition::arguments)));
    }

    static CompletableFuture<Effect> delete(Endpoint link, String queue) {
        return link.ask(new DeleteQueue(queue, true, false)).exceptionally(failure -> {
            throw Nodes.is(failure, Condition.PRECONDITION_FAILED)
                    ? Condition.LOCKED.because("the subscription cannot be changed or removed while it has a consumer")
                    : AmqpException.of(failure);
        });
    }

    boolean isDurable() {
        return source.getDurable() != TerminusDurability.NONE && source.getExpiryPolicy() == TerminusExpiryPolicy.NEVER;
    }

    boolean isShared() {
        return Capabilities.has(source.getCapabilities(), Capabilities.SHARED);
    }

    /** Returns the name of its queue. */
    CompletableFuture<String> make() {
        if (!isDurable() && !isShared()) {
            String queue = Nodes.unique("amq.gen-");
            return link.declareOwn(queue, DeclareQueue.Access.EXCLUSIVE, arguments())
                    .thenCompose(made -> bind(queue));
        }
        String queue = queueName(link, isDurable(), Capabilities.has(source.getCapabilities(), Capabilities.GLOBAL));
        Fields wanted = arguments()
                .with(ADDRESS, Value.of(String.valueOf(source.getAddress())))
                .with(BINDING, bindingArguments);
        return link.ask(new InspectExchange(destination.name()))
                .thenCompose(found -> describe(link, queue))
                .thenCompose(existing -> existing.isPresent() && isSame(existing.get(), wanted)
                        ? bind(queue)
                        : makeAnew(queue, wanted, existing.isPresent()));
    }

    /** As JMS has it, another topic or selector under the same name replaces the subscription. */
    private CompletableFuture<String> makeAnew(String queue, Fields arguments, boolean replaces) {
        CompletableFuture<?> cleared = replaces ? delete(link, queue) : Endpoint.done();
        return cleared.thenCompose(gone -> link.ask(
                        new DeclareQueue(queue, DeclareQueue.Access.SHARED, isDurable(), !isDurable(), arguments)))
                .thenCompose(made -> bind(queue)
                        .exceptionallyCompose(
                                failure -> delete(link, queue).thenCompose(gone -> failedFuture(failure))));
    }

    private CompletableFuture<String> bind(String queue) {
        return link.ask(new SetBinding(
                        true,
                        destination.name(),
                        queue,
                        false,
                        requireNonNullElse(destination.key(), ""),
                        bindingArguments))
                .thenApply(bound -> queue);
    }

    private Fields arguments() {
        return NodeType.of(source.getCapabilities()).isTopic() ? Nodes.JMS_ARGUMENTS : Fields.EMPTY;
    }

    private static boolean isSame(Fields existing, Fields wanted) {
        return Objects.equals(existing.get(ADDRESS), wanted.get(ADDRESS))
                && Objects.equals(existing.get(BINDING), wanted.get(BINDING));
    }
}
