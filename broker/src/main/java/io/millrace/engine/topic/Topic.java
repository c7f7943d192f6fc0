package io.millrace.engine.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Decoder;
import io.millrace.codec.Digest;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.topic.Broadcast;
import io.millrace.engine.command.topic.Relabelling;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.queue.Copies;
import io.millrace.engine.queue.Queue;
import io.millrace.engine.queue.Repeats;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.routing.Exchange;
import io.millrace.engine.routing.Tap;
import io.millrace.engine.routing.Target;
import io.millrace.engine.view.Count;
import io.millrace.message.Body;
import io.millrace.message.Message;
import io.millrace.store.Entry;
import io.millrace.store.Saved;
import io.millrace.store.activity.Spot;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What an exchange has beside its bindings: labels, subscriptions, and the ids of recent messages. What reaches the exchange by
 * any other way than a {@link Broadcast} waits in a mailbox, until a front end has made one of it.
 */
final class Topic extends Task implements Tap {
    /** A front end holds a message from the mailbox in memory, in all its forms. */
    private static final int MAX_MAIL_BYTES = 1 << 20;

    private final Topics topics;
    private final Exchange exchange;
    private final Mailbox mailbox;
    private final Repeats repeats;
    private final long repeatMillis;
    private final NavigableMap<String, Subscription> subscriptions = new TreeMap<>();
    private SortedMap<String, String> labels;
    private long lastNumber;
    private int confirmed;

    /** Made for the first reader after a change. */
    private @Nullable TopicState state;

    Topic(Context context, Topics topics, Exchange exchange, SortedMap<String, String> labels, long repeatMillis) {
        super(context);
        this.topics = topics;
        this.exchange = exchange;
        this.labels = labels;
        this.repeatMillis = repeatMillis;
        this.repeats = new Repeats(context);
        this.mailbox = new Mailbox(topics, id(), true);
    }

    Topic(Context context, Saved saved, Restored restored) {
        super(context, saved);
        Decoder in = saved.state();
        this.topics = restored.get(VirtualHost.class, in.number()).topics();
        this.exchange = restored.get(Exchange.class, in.number());
        this.labels = in.textMap();
        this.repeatMillis = in.number();
        this.lastNumber = in.number();
        this.repeats = new Repeats(context);
        this.mailbox = new Mailbox(topics, id(), true);
        repeats.read(in);
    }

    @Override
    public String name() {
        return exchange.name();
    }

    @Override
    public String describe() {
        return "topic '" + name() + "'";
    }

    @Override
    public boolean isOpen() {
        return confirmed > 0;
    }

    @Override
    public void onExchangeDeleted() {
        runSoon();
    }

    /** A transaction's messages count together, since it must be refused before the first goes in. */
    @Override
    public boolean hasRoomFor(long count, long bytes) {
        return bytes <= MAX_MAIL_BYTES;
    }

    @Override
    public boolean hasRoomForDeadLetter(long bytes) {
        return hasRoomFor(1, bytes);
    }

    @Override
    public Spot accept(Entry entry) {
        return append(entry);
    }

    @Override
    public Spot append(Entry entry) {
        return mailbox.open().append(entry);
    }

    @Override
    public boolean onRefused(Message message) {
        return false;
    }

    Topics topics() {
        return topics;
    }

    Mailbox mailbox() {
        return mailbox;
    }

    NavigableMap<String, Subscription> subscriptions() {
        return subscriptions;
    }

    void attach() {
        exchange.setTap(this);
        topics.adopt(this);
        topics.addBytes(Topics.weight(labels));
    }

    TopicState state() {
        if (state == null) {
            NavigableMap<String, SubscriptionState> states = new TreeMap<>();
            subscriptions.forEach((id, subscription) -> states.put(id, subscription.state()));
            state = new TopicState(name(), labels, Collections.unmodifiableNavigableMap(states));
        }
        return state;
    }

    void relabel(Relabelling change) {
        SortedMap<String, String> next = change.applyTo(labels);
        long growth = Topics.weight(next) - Topics.weight(labels);
        topics.requireRoom(growth);
        touch();
        topics.addBytes(growth);
        labels = next;
        state = null;
    }

    void adopt(Subscription subscription) {
        subscriptions.put(subscription.state().id(), subscription);
        count(subscription.state(), 1);
    }

    void forget(Subscription subscription) {
        subscriptions.remove(subscription.state().id());
        count(subscription.state(), -1);
    }

    Broadcast.Fate publish(Broadcast.Item item, String sender) {
        Digest key = repeatMillis == 0 || item.repeatKey().isEmpty()
                ? null
                : Digest.of(item.repeatKey().getBytes(UTF_8));
        byte[] memo = key == null ? null : repeats.find(key, repeatMillis);
        if (memo != null) {
            report(item, sender, List.of(), describe() + " dropped it as a repeat");
            Decoder first = new Decoder(memo);
            return new Broadcast.Fate(first.text(), first.number(), null);
        }
        Copies copies = new Copies(context());
        for (Broadcast.Form form : item.forms()) {
            Target full = address(form, copies);
            if (full != null) {
                report(item, sender, List.of(), full.describe() + " was full");
                return new Broadcast.Fate(item.id(), 0, full.describe());
            }
        }
        touch();
        lastNumber++;
        if (key != null) {
            repeats.add(key, new Encoder().text(item.id()).number(lastNumber).toArray(), repeatMillis);
            runBy(repeats.dueMillis(repeatMillis));
        }
        List<Spot> spots = copies.carryOut();
        exchange.meter().add(Count.PUBLISHED);
        exchange.meter().add(Count.ROUTED, spots.size());
        report(item, sender, spots, spots.isEmpty() ? "no queue took it" : "");
        return new Broadcast.Fate(item.id(), lastNumber, null);
    }

    @Override
    protected void run() {
        if (exchange.isDeleted()) {
            delete();
        } else {
            touch();
            repeats.age(repeatMillis);
            runAt(repeats.dueMillis(repeatMillis));
        }
    }

    @Override
    protected int kind() {
        return Stored.TOPIC;
    }

    @Override
    protected void writeFields(Encoder out) {
        out.number(topics.host().id()).number(exchange.id()).textMap(labels);
        repeats.write(out.number(repeatMillis).number(lastNumber));
    }

    /** Adds the copies of one form. Returns the first place that has no room for its copy, or null. */
    private @Nullable Target address(Broadcast.Form form, Copies copies) {
        Entry entry = new Entry(context().nowMillis(), numbered(form));
        if (form.toBindings()) {
            for (Target target : topics.host().router().route(form.message().envelope())) {
                if (target.id() != id() && !copies.add(target, entry)) {
                    return target;
                }
            }
        }
        for (String id : form.subscriptions()) {
            Subscription subscription = subscriptions.get(id);
            if (subscription == null || subscription.state().isPending()) {
                continue;
            }
            Queue queue = subscription.destination();
            if (queue == null || !copies.add(queue, entry)) {
                Queue fallback = subscription.deadLetterQueue();
                Queue last = fallback != null ? fallback : queue;
                if (last != null && !copies.add(last, entry)) {
                    return last;
                }
            }
        }
        return null;
    }

    private void report(Broadcast.Item item, String sender, List<Spot> spots, String remark) {
        if (!item.forms().isEmpty()) {
            context()
                    .witness()
                    .published(topics.host().name(), sender, item.forms().get(0).message(), spots, remark, List.of());
        }
    }

    private Message numbered(Broadcast.Form form) {
        Message message = form.message();
        if (form.numberAt() < 0 || form.numberAt() > message.body().size() - Broadcast.Form.NUMBER_DIGITS) {
            return message;
        }
        byte[] body = ((Body.InMemory) message.body()).bytes().clone();
        byte[] digits = Broadcast.Form.digitsOf(lastNumber + 1).getBytes(UTF_8);
        ByteBuffer.wrap(body).put(form.numberAt(), digits);
        return new Message(message.envelope(), new Body.InMemory(body));
    }

    private void count(SubscriptionState subscription, int change) {
        topics.addBytes(change * Subscription.weight(subscription));
        confirmed += subscription.isPending() ? 0 : change;
        state = null;
    }

    private void delete() {
        endTask();
        List.copyOf(subscriptions.values()).forEach(Subscription::delete);
        mailbox.delete();
        repeats.delete();
        topics.addBytes(-Topics.weight(labels));
        topics.forget(this);
    }
}
