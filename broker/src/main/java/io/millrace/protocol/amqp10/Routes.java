package io.millrace.protocol.amqp10;

import io.millrace.engine.command.Barrier;
import io.millrace.engine.command.access.Right;
import io.millrace.message.Address;
import io.millrace.message.Fields;
import io.millrace.message.amqp10.Sections;
import io.millrace.protocol.shared.Destination;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds the route of each message of one sender: by the link's target, by the message's subject, or by its own address. */
final class Routes {
    /** In the older form, the subject names the queue. */
    private static final String QUEUE_BY_SUBJECT = "/queue";

    private static final int MAX_KNOWN = 1_024;

    private record Key(String address, NodeType type) {}

    private final Endpoint link;

    /** Of the anonymous relay. Their queues have been made. */
    private final Map<Key, Route> known = new HashMap<>();

    private @Nullable Route fixed;
    private boolean keyIsSubject;
    private boolean queueIsSubject;

    Routes(Endpoint link) {
        this.link = link;
    }

    /** Checks the link's target, and makes its queue if the address asks for that. Without one, it is the anonymous relay. */
    CompletableFuture<?> open(@Nullable String address, NodeType type) {
        queueIsSubject = QUEUE_BY_SUBJECT.equals(address);
        if (address == null || address.isEmpty() || queueIsSubject) {
            return link.ask(new Barrier());
        }
        Route route = new Route(Nodes.resolve(address, type), type);
        keyIsSubject = Nodes.leavesKeyToSubject(address, route.destination());
        link.conversation
                .link()
                .rights()
                .require(Right.WRITE, "exchange", route.address().exchange());
        fixed = route;
        return Nodes.find(link, route.destination(), type);
    }

    /** The route of every message, if the link's target is one queue. */
    @Nullable
    Route onlyQueue() {
        return fixed == null || fixed.destination().isExchange() ? null : fixed;
    }

    Route of(Sections.Properties properties, Fields headers) {
        if (fixed != null) {
            return keyIsSubject ? withKey(fixed, properties.subject()) : fixed;
        }
        String address = queueIsSubject ? properties.subject() : properties.to();
        if (address == null) {
            throw Condition.PRECONDITION_FAILED.because(
                    "on this link a message needs the property '" + (queueIsSubject ? "subject" : "to") + "'");
        }
        Key key = new Key(address, NodeType.of(headers));
        Route route = known.get(key);
        if (route == null) {
            route = learn(key);
        }
        return Nodes.leavesKeyToSubject(address, route.destination()) ? withKey(route, properties.subject()) : route;
    }

    /** Its queue may have been deleted, and is then to be made again. */
    void forget(Route route) {
        if (route.destination().kind() == Destination.Kind.QUEUE) {
            known.values().remove(route);
        }
    }

    /** The same when it is not known which. */
    void forgetAll() {
        known.clear();
    }

    /** The declaration goes just ahead of the message. If it fails and there is no such queue, the message's outcome says so. */
    private Route learn(Key key) {
        Route route = new Route(Nodes.resolve(key.address(), key.type()), key.type());
        if (route.destination().kind() == Destination.Kind.QUEUE) {
            var unused = link.ask(Nodes.declaration(route.destination().name(), key.type()));
        }
        if (known.size() >= MAX_KNOWN) {
            known.clear();
        }
        known.put(key, route);
        return route;
    }

    private static Route withKey(Route route, @Nullable String subject) {
        return subject == null
                ? route
                : new Route(
                        route.destination(),
                        route.type(),
                        new Address(route.address().exchange(), Nodes.checked(subject)));
    }
}
