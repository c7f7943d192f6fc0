package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.NAME_TAKEN;
import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;
import static io.millrace.engine.command.Refusal.Reason.RESOURCE_LOCKED;
import static java.util.Objects.requireNonNull;

import io.millrace.codec.Encoder;
import io.millrace.engine.access.Usage;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Stored;
import io.millrace.engine.group.ReaderGroups;
import io.millrace.engine.meter.Meter;
import io.millrace.engine.routing.Router;
import io.millrace.engine.routing.Target;
import io.millrace.engine.share.Shares;
import io.millrace.engine.stream.AllStreams;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.stream.Streams;
import io.millrace.engine.topic.Topics;
import io.millrace.engine.transaction.Transactors;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A namespace of queues, streams and exchanges. A client is named here by the id of its object. */
public final class VirtualHost extends Persistent {
    /** Starts the names of queues that only the broker may put messages into. */
    public static final String MAILBOX_PREFIX = DeclareQueue.MAILBOX_PREFIX;

    private final Context context;
    private final String name;
    private final Map<String, Queue> queues = new HashMap<>();
    private final NavigableSet<String> queueNames = new TreeSet<>();
    private final HostPolicies policies = new HostPolicies(this);
    private final CatchAll catchAll = new CatchAll();
    private final Meter meter;
    private final Router router;
    private final Streams streams;
    private final Transactors transactors;
    private final ReaderGroups groups;
    private final Shares shares;
    private final Topics topics;
    private final Receipts receipts;
    private final Usage usage = new Usage();
    private HostProfile profile;

    /** Each set is in the order of creation. */
    private final Map<Long, Set<Queue>> queuesByOwner = new HashMap<>();

    public VirtualHost(Context context, AllStreams allStreams, String name) {
        super(context.store());
        this.context = context;
        this.name = name;
        this.profile = new HostProfile(name);
        this.meter = new Meter(context.meters());
        this.router = new Router(store(), id(), name, meter, this::findOpenTarget);
        this.streams = new Streams(context, allStreams, id(), name, meter, queues::containsKey, router::unbindAll);
        this.transactors = new Transactors(context, id());
        this.groups = new ReaderGroups(context, id(), streams);
        this.shares = new Shares(context, id(), streams, groups);
        this.topics = new Topics(context, this);
        this.receipts = new Receipts(context, id());
        streams.listen(groups::onStreamChanged);
        listenForPolicies();
        router.createStandardExchanges();
    }

    VirtualHost(Context context, AllStreams allStreams, Saved saved) {
        super(context.store(), saved);
        this.context = context;
        this.profile = HostProfile.read(saved.state());
        this.name = profile.name();
        this.meter = new Meter(context.meters());
        this.router = new Router(store(), id(), name, meter, this::findOpenTarget);
        this.streams = new Streams(context, allStreams, id(), name, meter, queues::containsKey, router::unbindAll);
        this.transactors = new Transactors(context, id());
        this.groups = new ReaderGroups(context, id(), streams);
        this.shares = new Shares(context, id(), streams, groups);
        this.topics = new Topics(context, this);
        this.receipts = new Receipts(context, id());
        streams.listen(groups::onStreamChanged);
        listenForPolicies();
    }

    public String name() {
        return name;
    }

    public Meter meter() {
        return meter;
    }

    public HostProfile profile() {
        return profile;
    }

    public void setProfile(HostProfile next) {
        if (!next.equals(profile)) {
            touch();
            profile = next;
        }
    }

    public Usage usage() {
        return usage;
    }

    /** With the streams. */
    public int queueCount() {
        return queues.size() + streams.all().size();
    }

    /** Notes which user has made the queue or stream of this name, if there is one. */
    public void credit(String targetName, long user) {
        Target target = findTarget(targetName);
        if (target instanceof Queue queue) {
            queue.setCreator(user);
        } else if (target instanceof Stream stream) {
            stream.setCreator(user);
        }
    }

    public long countCreatedBy(long user) {
        return queues.values().stream().filter(queue -> queue.creator() == user).count()
                + streams.all().stream()
                        .filter(stream -> stream.creator() == user)
                        .count();
    }

    /** Deletes all that is in it. Its clients must have gone. */
    public void delete() {
        transactors.deleteAll();
        receipts.deleteAll();
        groups.deleteAll();
        queues.values().stream()
                .sorted(Comparator.comparingLong(Queue::id))
                .toList()
                .forEach(Queue::delete);
        streams.deleteAll();
        router.deleteAll();
        policies.delete();
        markDeleted();
    }

    public QueueMaker maker() {
        return new QueueMaker(this);
    }

    public HostPolicies policies() {
        return policies;
    }

    /** The next queues and streams in the order of their names. */
    public List<Target> targetsAfter(String after, int limit) {
        List<Target> found = new ArrayList<>();
        for (String last = after; found.size() < limit; ) {
            String queue = queueNames.higher(last);
            String stream = streams.nameAfter(last);
            last = stream == null || (queue != null && queue.compareTo(stream) < 0) ? queue : stream;
            if (last == null) {
                break;
            }
            found.add(requireNonNull(findTarget(last)));
        }
        return found;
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

    public ReaderGroups groups() {
        return groups;
    }

    public Receipts receipts() {
        return receipts;
    }

    public Topics topics() {
        return topics;
    }

    public Shares shares() {
        return shares;
    }

    public boolean hasQueue(String queueName) {
        return queues.containsKey(queueName);
    }

    public @Nullable Stream findStream(String streamName) {
        return streams.find(StreamRef.named(streamName));
    }

    /** The queue or stream that may be bound under this name, if there is one. */
    public @Nullable Target findTarget(String targetName, long client) {
        Queue queue = targetName.startsWith(MAILBOX_PREFIX) ? null : find(targetName, client);
        return queue != null ? queue : findStream(targetName);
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

    /** Null also for a queue that a client owns. */
    public @Nullable Queue findShared(String queueName) {
        Queue queue = queues.get(queueName);
        return queue != null && queue.owner() == Queue.NO_OWNER ? queue : null;
    }

    public Queue require(String queueName, long client) {
        Queue queue = find(queueName, client);
        if (queue == null) {
            throw findStream(queueName) == null
                    ? NOT_FOUND.because("no " + describeQueue(queueName))
                    : NAME_TAKEN.because(
                            describeQueue(queueName) + " is a stream, which does not support this operation");
        }
        return queue;
    }

    public void deleteQueuesOf(long client) {
        List.copyOf(queuesByOwner.getOrDefault(client, Collections.emptySet())).forEach(Queue::delete);
        queuesByOwner.remove(client);
    }

    /** Routes a message that a client sent, and refuses an exchange that takes none. Nothing changes yet. */
    public Publication prepare(Message message) {
        Meter exchange =
                router.requireOpenToPublishers(message.envelope().address().exchange());
        List<Target> targets = route(message.envelope());
        requireWithinAYear(message.envelope().delay());
        for (int i = 0; i < targets.size(); i++) {
            requireWithinAYear(targets.get(i).delayOf(message.envelope()));
        }
        return new Publication(this, exchange, message, targets);
    }

    /** In no order. */
    List<Queue> shared() {
        return queues.values().stream()
                .filter(queue -> queue.owner() == Queue.NO_OWNER)
                .toList();
    }

    List<String> queueNames() {
        return new ArrayList<>(queueNames);
    }

    Context context() {
        return context;
    }

    List<Target> route(Envelope envelope) {
        return router.route(envelope);
    }

    @Nullable
    Target findTarget(String targetName) {
        Queue queue = queues.get(targetName);
        return queue != null ? queue : findStream(targetName);
    }

    CatchAll catchAll() {
        return catchAll;
    }

    void forget(Queue queue) {
        catchAll.forget(queue);
        if (queues.remove(queue.name(), queue)) {
            queueNames.remove(queue.name());
        }
        queuesByOwner.getOrDefault(queue.owner(), Collections.emptySet()).remove(queue);
        router.unbindAll(queue);
    }

    public String describeQueue(String queueName) {
        return "queue '" + queueName + "' in vhost '" + name + "'";
    }

    @Override
    protected int kind() {
        return Stored.VIRTUAL_HOST;
    }

    @Override
    protected void write(Encoder out) {
        profile.write(out);
    }

    private void listenForPolicies() {
        router.listen(policies::govern);
        streams.listen(policies::onStreamChanged);
    }

    private void requireWithinAYear(Delay delay) {
        if (delay.lengthAt(context.nowMillis()) > Delay.MAX_MILLIS) {
            throw PRECONDITION_FAILED.because("a message may be delayed by a year at most");
        }
    }

    private @Nullable Target findOpenTarget(String targetName) {
        return targetName.startsWith(MAILBOX_PREFIX) ? null : findTarget(targetName);
    }

    void remember(Queue queue) {
        if (queue.declaration().access() == DeclareQueue.Access.TAP) {
            return;
        }
        queues.put(queue.name(), queue);
        queueNames.add(queue.name());
        if (queue.options().catchesAll()) {
            catchAll.adopt(queue);
        }
        if (queue.owner() != Queue.NO_OWNER) {
            queuesByOwner
                    .computeIfAbsent(queue.owner(), owner -> new LinkedHashSet<>())
                    .add(queue);
        }
    }

    static RefusedException locked(Queue queue) {
        return RESOURCE_LOCKED.because("cannot obtain exclusive access to locked " + queue.describe()
                + ". It could be originally declared on another connection or the exclusive property value does not"
                + " match that of the original declaration.");
    }
}
