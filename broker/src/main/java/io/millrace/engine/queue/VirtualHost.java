package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.NAME_TAKEN;
import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static io.millrace.engine.command.Refusal.Reason.RESOURCE_LOCKED;

import io.millrace.codec.Encoder;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.routing.Router;
import io.millrace.engine.stream.AllStreams;
import io.millrace.engine.stream.Streams;
import io.millrace.engine.transaction.Transactors;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A namespace of queues, streams and exchanges. A client is named here by the id of its object. */
public final class VirtualHost extends Persistent {
    private final Context context;
    private final String name;
    private final Map<String, Queue> queues = new HashMap<>();
    private final Router router;
    private final Streams streams;
    private final Transactors transactors;

    /** Each set is in the order of creation. */
    private final Map<Long, Set<Queue>> queuesByOwner = new HashMap<>();

    public VirtualHost(Context context, AllStreams allStreams, String name) {
        super(context.store());
        this.context = context;
        this.name = name;
        this.router = new Router(store(), id(), name, queues);
        this.streams = new Streams(context, allStreams, id(), queues::containsKey);
        this.transactors = new Transactors(context, id());
        router.createStandardExchanges();
    }

    private VirtualHost(Context context, AllStreams allStreams, Saved saved) {
        super(context.store(), saved);
        this.context = context;
        this.name = saved.state().text();
        this.router = new Router(store(), id(), name, queues);
        this.streams = new Streams(context, allStreams, id(), queues::containsKey);
        this.transactors = new Transactors(context, id());
    }

    /** Reads the saved virtual hosts, by name, with all that is in them. */
    public static Map<String, VirtualHost> loadAll(Context context, AllStreams allStreams, Restored restored) {
        Store store = context.store();
        Map<String, VirtualHost> hosts = new TreeMap<>();
        store.loadLogs().values().forEach(restored::add);
        store.load(Stored.VIRTUAL_HOST, saved -> {
            VirtualHost host = restored.add(new VirtualHost(context, allStreams, saved));
            hosts.put(host.name, host);
        });
        Router.loadExchanges(store, restored, id -> restored.get(VirtualHost.class, id).router);
        Streams.load(context, restored, id -> restored.get(VirtualHost.class, id).streams);
        store.load(Stored.QUEUE, saved -> {
            Queue queue = restored.add(new Queue(context, saved, restored));
            queue.host().remember(queue);
        });
        store.load(Stored.LEDGER, saved -> {
            Ledger ledger = restored.add(new Ledger(store, saved, restored));
            ledger.queue().adopt(ledger);
        });
        Router.loadBindings(store, restored);
        Transactors.load(context, restored, id -> restored.get(VirtualHost.class, id).transactors);
        return hosts;
    }

    public Router router() {
        return router;
    }

    public Streams streams() {
        return streams;
    }

    public Transactors transactors() {
        return transactors;
    }

    public boolean hasQueue(String queueName) {
        return queues.containsKey(queueName);
    }

    public Queue declare(DeclareQueue declaration, long client) {
        String description = describeQueue(declaration.name());
        Queue queue = find(declaration.name(), client);
        if (queue != null && queue.declaration().access() != declaration.access()) {
            throw locked(queue);
        }
        if (streams.find(StreamRef.named(declaration.name())) != null) {
            throw NAME_TAKEN.because("the name of " + description + " is held by a stream");
        }
        QueueOptions options = QueueOptions.of(declaration, description);
        boolean shared = declaration.access() == DeclareQueue.Access.SHARED;
        if (queue == null) {
            queue = new Queue(context, this, declaration, options, shared ? Queue.NO_OWNER : client);
            remember(queue);
        } else {
            DeclareQueue current = queue.declaration();
            Arguments received = new Arguments(declaration.arguments(), description);
            if (shared) {
                received.requireSame("durable", declaration.durable(), current.durable());
            }
            received.requireSame("auto_delete", declaration.autoDelete(), current.autoDelete());
            received.requireSame("x-queue-type", options.type(), queue.options().type());
            QueueOptions.requireSameArguments(received, current.arguments());
        }
        queue.markUsed();
        return queue;
    }

    public Queue inspect(String queueName, long client) {
        Queue queue = queues.get(queueName);
        if (queue == null || queue.declaration().access() != DeclareQueue.Access.REPLIES) {
            queue = require(queueName, client);
        }
        queue.markUsed();
        return queue;
    }

    /** Refuses a queue that another client owns. */
    public @Nullable Queue find(String queueName, long client) {
        Queue queue = queues.get(queueName);
        if (queue != null && queue.owner() != Queue.NO_OWNER && queue.owner() != client) {
            throw locked(queue);
        }
        return queue;
    }

    public Queue require(String queueName, long client) {
        Queue queue = find(queueName, client);
        if (queue == null) {
            throw NOT_FOUND.because("no " + describeQueue(queueName));
        }
        return queue;
    }

    public void deleteQueuesOf(long client) {
        List.copyOf(queuesByOwner.getOrDefault(client, Collections.emptySet())).forEach(Queue::delete);
        queuesByOwner.remove(client);
    }

    /** Routes a message that a client sent, and refuses an exchange that takes none. Nothing changes yet. */
    public Publication prepare(Message message) {
        router.requireOpenToPublishers(message.envelope().address().exchange());
        return new Publication(context, message, route(message.envelope()));
    }

    @SuppressWarnings("unchecked") // The router leaves out exchanges, and all else is a queue.
    List<Queue> route(Envelope envelope) {
        return (List<Queue>) (List<?>) router.route(envelope);
    }

    void forget(Queue queue) {
        queues.remove(queue.name());
        queuesByOwner.getOrDefault(queue.owner(), Collections.emptySet()).remove(queue);
        router.unbindAll(queue);
    }

    String describeQueue(String queueName) {
        return "queue '" + queueName + "' in vhost '" + name + "'";
    }

    @Override
    protected int kind() {
        return Stored.VIRTUAL_HOST;
    }

    @Override
    protected void write(Encoder out) {
        out.text(name);
    }

    private void remember(Queue queue) {
        queues.put(queue.name(), queue);
        if (queue.owner() != Queue.NO_OWNER) {
            queuesByOwner
                    .computeIfAbsent(queue.owner(), owner -> new LinkedHashSet<>())
                    .add(queue);
        }
    }

    private static RefusedException locked(Queue queue) {
        return RESOURCE_LOCKED.because("cannot obtain exclusive access to locked " + queue.describe()
                + ". It could be originally declared on another connection or the exclusive property value does not"
                + " match that of the original declaration.");
    }
}
