package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.protocol.shared.Destination;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.TerminusDurability;
import org.apache.qpid.protonj2.types.messaging.TerminusExpiryPolicy;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.jspecify.annotations.Nullable;

/** Finds or makes the queue that one receiver reads. */
final class Sources {
    /** Starts the receiver's consumer. */
    interface Start {
        CompletableFuture<?> consume(String queue, boolean exclusive, Fields arguments);
    }

    private static final Symbol PRIORITY = Symbol.valueOf("rabbitmq:priority");

    private final Endpoint link;
    private NodeType type = NodeType.UNSTATED;
    private boolean showsRoutes;

    /** The queue of the durable subscription that it reads. */
    private @Nullable String subscription;

    Sources(Endpoint link) {
        this.link = link;
    }

    boolean isJms() {
        return type != NodeType.UNSTATED;
    }

    /** Whether it uses RabbitMQ's addresses, and so expects to be told each message's exchange and routing key. */
    boolean showsRoutes() {
        return showsRoutes;
    }

    CompletableFuture<?> open(Attach answer, Start start) {
        Source asked = link.request.getSource();
        if (asked == null) {
            return resume(answer, start);
        }
        type = NodeType.of(asked.getCapabilities());
        Filters filters = new Filters(link.conversation, asked.getFilter());
        Source source = asked.copy().setFilter(filters.inForce());
        answer.setSource(source);
        CompletableFuture<String> address = asked.isDynamic()
                ? Nodes.makeDynamic(link, asked.getCapabilities())
                : completedFuture(addressOf(asked));
        return address.thenCompose(given -> {
            source.setAddress(given);
            showsRoutes = !isJms() && given.startsWith("/");
            Destination destination = Nodes.resolve(given, type);
            if (destination.isExchange()) {
                return subscribe(asked, destination, filters, start).thenApply(started -> true);
            }
            CompletableFuture<?> made = destination.kind() == Destination.Kind.QUEUE
                    ? Nodes.find(link, destination, type)
                    : Endpoint.done();
            return made.thenCompose(found -> read(destination.name(), filters, answer, start));
        });
    }

    /** Closing the link, unlike detaching it, ends a durable subscription. */
    boolean endsSubscription() {
        return subscription != null && link.isClosedByClient();
    }

    CompletableFuture<?> deleteSubscription() {
        return Subscription.delete(link, requireNonNull(subscription));
    }

    static String addressOf(Source source) {
        if (source.getAddress() == null) {
            throw Condition.INVALID_FIELD.because("a source needs an address, unless it is dynamic");
        }
        return source.getAddress();
    }

    private CompletableFuture<Boolean> read(String queue, Filters filters, Attach answer, Start start) {
        if (!filters.wantsGroup()) {
            return start.consume(queue, false, withPriority(filters.consumerArguments()))
                    .thenApply(started -> true);
        }
        GroupSearch search = new GroupSearch(link, queue, start);
        String group = filters.group();
        return (group == null ? search.lockAny() : search.lock(group)).thenApply(locked -> {
            answer.getSource().setFilter(filters.naming(locked));
            answer.setProperties(ServiceBus.sessionLock(link.conversation.link().wallMillis()));
            return true;
        });
    }

    private CompletableFuture<?> subscribe(Source asked, Destination destination, Filters filters, Start start) {
        Subscription wanted = new Subscription(link, asked, destination, filters.bindingArguments());
        return wanted.make()
                .thenCompose(queue -> start.consume(queue, !wanted.isShared(), withPriority(Fields.EMPTY))
                        .thenRun(() -> subscription = wanted.isDurable() ? queue : null));
    }

    /** Without a source, the link's name says which durable subscription it means. JMS's clients do this to unsubscribe. */
    private CompletableFuture<?> resume(Attach answer, Start start) {
        type = NodeType.TOPIC;
        boolean isGlobal = Capabilities.has(link.request.getDesiredCapabilities(), Capabilities.GLOBAL);
        String queue = Subscription.queueName(link, true, isGlobal);
        return Subscription.describe(link, queue).thenCompose(arguments -> {
            if (arguments.isEmpty()) {
                throw Condition.NOT_FOUND.because("there is no durable subscription '" + link.request.getName() + "'");
            }
            answer.setSource(new Source()
                    .setAddress(String.valueOf(arguments.get().get(Subscription.ADDRESS)))
                    .setDurable(TerminusDurability.UNSETTLED_STATE)
                    .setExpiryPolicy(TerminusExpiryPolicy.NEVER));
            return start.consume(queue, false, Fields.EMPTY).thenRun(() -> subscription = queue);
        });
    }

    private Fields withPriority(Fields arguments) {
        Map<Symbol, Object> properties = link.request.getProperties();
        return properties != null && properties.get(PRIORITY) instanceof Number priority
                ? arguments.with("x-priority", Value.of(priority.longValue()))
                : arguments;
    }
}
