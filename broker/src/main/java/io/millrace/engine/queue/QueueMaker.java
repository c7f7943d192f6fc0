package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.ACCESS_REFUSED;
import static io.millrace.engine.command.Refusal.Reason.NAME_TAKEN;

import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.stream.Feed;
import io.millrace.engine.stream.Position;
import io.millrace.message.Fields;
import io.millrace.message.Stamp;
import io.millrace.message.Value;
import org.jspecify.annotations.Nullable;

/** Makes the queues of a virtual host, or checks a declaration against the queue that exists. */
public record QueueMaker(VirtualHost host) {
    private static final String QUEUE_TYPE = "x-queue-type";

    /** The default is for lasting queues alone, since no other can be of its type, and leaves existing ones as they are. */
    public DeclareQueue withDefaultType(DeclareQueue declaration) {
        String type = declaration.arguments().get(QUEUE_TYPE) != null ? null : typeFor(declaration);
        return type == null
                ? declaration
                : new DeclareQueue(
                        declaration.name(),
                        declaration.access(),
                        declaration.durable(),
                        declaration.autoDelete(),
                        declaration.arguments().with(QUEUE_TYPE, Value.of(type)));
    }

    public Queue declare(DeclareQueue declaration, long client) {
        String description = host.describeQueue(declaration.name());
        if (declaration.access() == DeclareQueue.Access.TAP) {
            throw ACCESS_REFUSED.because("only the broker makes such a queue");
        }
        Queue queue = host.find(declaration.name(), client);
        if (queue != null && queue.declaration().access() != declaration.access()) {
            throw VirtualHost.locked(queue);
        }
        if (host.findStream(declaration.name()) != null) {
            throw NAME_TAKEN.because("the name of " + description + " is held by a stream");
        }
        QueueOptions options = QueueOptions.of(declaration, Fields.EMPTY, description);
        boolean shared = declaration.access() == DeclareQueue.Access.SHARED;
        if (queue == null) {
            queue = create(declaration, options, shared ? Queue.NO_OWNER : client);
        } else {
            DeclareQueue current = queue.declaration();
            Arguments received = new Arguments(declaration.arguments(), description);
            if (shared) {
                received.requireSame("durable", declaration.durable(), current.durable());
            }
            received.requireSame("auto_delete", declaration.autoDelete(), current.autoDelete());
            received.requireSame(QUEUE_TYPE, options.type(), queue.options().type());
            QueueOptions.requireSameArguments(received, current.arguments());
        }
        queue.markUsed();
        return queue;
    }

    /** A consumer of a stream gets a queue of its own. */
    public Queue openToConsume(Consume request, long client) {
        if (host.findStream(request.queue()) != null) {
            if (request.arguments().get(Stamp.ARGUMENT) != null) {
                // Its place would end with it, so a link would skip what arrives during an outage.
                throw new Arguments(request.arguments(), host.describeQueue(request.queue()))
                        .invalid(Stamp.ARGUMENT, "a link from a stream needs x-stream-offset in src-consumer-args");
            }
            DeclareQueue tap = StreamsAsQueues.tap(request.queue(), request.arguments());
            return create(tap, QueueOptions.of(tap, Fields.EMPTY, host.describeQueue(request.queue())), Queue.NO_OWNER);
        }
        Queue queue = host.require(request.queue(), client);
        if (request.arguments().get(Position.ARGUMENT) != null) {
            throw new Arguments(request.arguments(), queue.describe())
                    .invalid(Position.ARGUMENT, "only a consumer of a stream has it");
        }
        queue.audience().requireOpenTo(request.exclusive());
        return queue;
    }

    private Queue create(DeclareQueue declaration, QueueOptions options, long owner) {
        String source = options.source();
        Position position = Position.of(
                new Arguments(declaration.arguments(), host.describeQueue(declaration.name())),
                host.context().nowMillis());
        if (source != null) {
            host.streams().requireReadable(source);
        }
        if (options.catchesAll()) {
            host.catchAll().requireVacant();
        }
        Queue queue = new Queue(host.context(), host, declaration, options, owner);
        if (source != null) {
            queue.adopt(new Feed(host.context(), host.streams(), queue, source, position));
        }
        host.remember(queue);
        host.policies().govern(queue);
        return queue;
    }

    private @Nullable String typeFor(DeclareQueue declaration) {
        boolean isLasting = declaration.access() == DeclareQueue.Access.SHARED
                && declaration.durable()
                && !declaration.autoDelete();
        if (!isLasting || host.profile().defaultQueueType().equals(HostProfile.CLASSIC)) {
            return null;
        }
        return host.findTarget(declaration.name()) instanceof Queue existing
                ? existing.options().type()
                : host.profile().defaultQueueType();
    }
}
