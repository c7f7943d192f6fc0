package io.millrace.engine.topic;

import static io.millrace.engine.command.Refusal.Reason.AGAINST_POLICY;
import static io.millrace.engine.command.Refusal.Reason.NAME_TAKEN;
import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;
import static io.millrace.engine.command.Refusal.Reason.TOO_LARGE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.topic.AddSubscription;
import io.millrace.engine.command.topic.Broadcast;
import io.millrace.engine.command.topic.ChangeSubscription;
import io.millrace.engine.command.topic.ChangeTopic;
import io.millrace.engine.command.topic.DefineTopic;
import io.millrace.engine.command.topic.DeleteTopic;
import io.millrace.engine.command.topic.RemoveSubscription;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.queue.Queue;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.routing.Exchange;
import io.millrace.engine.view.TopicsView;
import io.millrace.engine.view.Watch;
import io.millrace.message.Fields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The topics of one virtual host. An exchange gets its {@link Topic} only once there is something to keep in it. */
public final class Topics implements TopicsView {
    private static final String EXCHANGE_TYPE = "fanout";
    private static final int MAX_NAME_BYTES = 255;
    private static final long MAX_BYTES = 32 << 20;
    private static final int OBJECT_BYTES = 768;
    private static final int LABEL_BYTES = 128;

    private final Context context;
    private final VirtualHost host;
    private final NavigableMap<String, Topic> byName = new TreeMap<>();
    private final Set<Watch> watches = new LinkedHashSet<>(2);
    private long bytes;

    public Topics(Context context, VirtualHost host) {
        this.context = context;
        this.host = host;
    }

    /** Call it once the exchanges are read. */
    public static void load(Context context, Restored restored) {
        context.store()
                .load(
                        Stored.TOPIC,
                        saved -> restored.add(new Topic(context, saved, restored))
                                .attach());
        context.store().load(Stored.SUBSCRIPTION, saved -> {
            Subscription subscription = new Subscription(context, saved, restored);
            subscription.topic().adopt(subscription);
        });
    }

    @Override
    public @Nullable TopicState find(String name) {
        return findExchange(name) == null ? null : stateOf(name);
    }

    @Override
    public Stream<TopicState> from(String name) {
        return host.router().exchanges().stream()
                .filter(Topics::isTopic)
                .map(Exchange::name)
                .filter(other -> other.compareTo(name) >= 0)
                .sorted()
                .map(this::stateOf);
    }

    @Override
    public List<MailboxState> mailboxes(Watch watch) {
        watch.join(watches);
        List<MailboxState> found = new ArrayList<>();
        for (Topic topic : byName.values()) {
            describe(topic.mailbox(), topic, null, found);
            topic.subscriptions().values().forEach(each -> describe(each.mailbox(), topic, each.state(), found));
        }
        return found;
    }

    public TopicState define(DefineTopic request) {
        String name = request.name();
        Exchange exchange = host.router().find(name);
        if (exchange == null) {
            requireShort(name);
            requireRoom(weight(request.labels()));
            host.router().declare(new DeclareExchange(name, EXCHANGE_TYPE, true, false, false, Fields.EMPTY));
            new Topic(context, this, host.router().require(name), request.labels(), Math.max(0, request.repeatMillis()))
                    .attach();
        } else if (!isTopic(exchange)) {
            DeclareExchange holder = exchange.declaration();
            throw NAME_TAKEN.because("the name '" + name + "' is held by an exchange that is "
                    + (holder.internal()
                            ? "internal"
                            : holder.autoDelete() ? "auto-delete" : "of type " + holder.type()));
        }
        return stateOf(name);
    }

    public Reply change(ChangeTopic request) {
        open(request.name()).relabel(request.labels());
        return Reply.DONE;
    }

    public Reply delete(DeleteTopic request) {
        if (findExchange(request.name()) != null) {
            host.router().delete(new DeleteExchange(request.name(), false));
        }
        return Reply.DONE;
    }

    public SubscriptionState subscribe(AddSubscription request) {
        SubscriptionState wanted = request.subscription();
        Topic topic = open(request.topic());
        Subscription subscription = topic.subscriptions().values().stream()
                .filter(each -> each.state().endpoint().equals(wanted.endpoint()))
                .findFirst()
                .orElseGet(() -> add(topic, wanted, request.maxSubscriptions()));
        if (subscription.state().isPending() && subscription.state().id().equals(wanted.id())) {
            subscription.awaitConfirmation(request.pendingMillis(), request.greeting());
        }
        return subscription.state();
    }

    public Reply change(ChangeSubscription request) {
        Subscription subscription = findSubscription(request.topic(), request.id());
        if (subscription == null) {
            throw Refusal.Reason.UNKNOWN_ID.because("topic '" + request.topic() + "' has no such subscription");
        }
        subscription.change(request);
        return Reply.DONE;
    }

    public Reply unsubscribe(RemoveSubscription request) {
        Subscription subscription = findSubscription(request.topic(), request.id());
        if (subscription != null) {
            subscription.delete();
        }
        return Reply.DONE;
    }

    public Broadcast.Result publish(String name, List<Broadcast.Item> items, String sender) {
        Topic topic = open(name);
        return new Broadcast.Result(
                items.stream().map(item -> topic.publish(item, sender)).toList());
    }

    /** About the memory of an object with these labels. */
    static long weight(Map<String, String> labels) {
        return OBJECT_BYTES
                + labels.entrySet().stream()
                        .mapToLong(label -> (long) LABEL_BYTES
                                + label.getKey().length()
                                + label.getValue().length())
                        .sum();
    }

    /** Such a name must fit into any protocol's messages. */
    static void requireShort(String name) {
        if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw PRECONDITION_FAILED.because("a name may have " + MAX_NAME_BYTES + " bytes");
        }
    }

    VirtualHost host() {
        return host;
    }

    void requireRoom(long moreBytes) {
        if (moreBytes > 0 && bytes + moreBytes > MAX_BYTES) {
            throw TOO_LARGE.because("topics and subscriptions may take " + (MAX_BYTES >> 20) + " MiB of memory in all");
        }
    }

    void addBytes(long change) {
        bytes += change;
    }

    void adopt(Topic topic) {
        byName.put(topic.name(), topic);
    }

    void forget(Topic topic) {
        byName.remove(topic.name());
    }

    void onNewMailbox() {
        Watch.tell(watches, Long.MAX_VALUE);
    }

    private Subscription add(Topic topic, SubscriptionState wanted, int maxSubscriptions) {
        if (topic.subscriptions().containsKey(wanted.id())) {
            throw Refusal.Reason.ALREADY_EXISTS.because("another subscription has that id");
        }
        if (topic.subscriptions().size() >= maxSubscriptions) {
            throw AGAINST_POLICY.because(topic.describe() + " may have " + maxSubscriptions + " subscriptions");
        }
        Subscription.requireSound(wanted);
        requireRoom(Subscription.weight(wanted));
        Subscription subscription = new Subscription(context, topic, wanted);
        topic.adopt(subscription);
        return subscription;
    }

    private Topic open(String name) {
        Topic topic = byName.get(name);
        if (topic == null) {
            Exchange exchange = findExchange(name);
            if (exchange == null) {
                throw NOT_FOUND.because("there is no topic '" + name + "'");
            }
            topic = new Topic(context, this, exchange, Collections.emptySortedMap(), 0);
            topic.attach();
        }
        return topic;
    }

    private TopicState stateOf(String name) {
        Topic topic = byName.get(name);
        return topic != null
                ? topic.state()
                : new TopicState(name, Collections.emptySortedMap(), Collections.emptyNavigableMap());
    }

    private @Nullable Subscription findSubscription(String topicName, String id) {
        Topic topic = byName.get(topicName);
        return topic == null ? null : topic.subscriptions().get(id);
    }

    private @Nullable Exchange findExchange(String name) {
        Exchange exchange = name.isEmpty() ? null : host.router().find(name);
        return exchange != null && isTopic(exchange) ? exchange : null;
    }

    private static boolean isTopic(Exchange exchange) {
        DeclareExchange declaration = exchange.declaration();
        return declaration.type().equals(EXCHANGE_TYPE) && !declaration.autoDelete() && !declaration.internal();
    }

    private static void describe(
            Mailbox mailbox, Topic topic, @Nullable SubscriptionState owner, List<MailboxState> into) {
        Queue queue = mailbox.find();
        if (queue != null) {
            into.add(new MailboxState(queue.id(), queue.name(), topic.name(), owner));
        }
    }
}
