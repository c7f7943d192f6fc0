package io.millrace.engine.topic;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.Encoder;
import io.millrace.engine.command.topic.ChangeSubscription;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.queue.Queue;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.store.Entry;
import io.millrace.store.Saved;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One destination of a topic. Its timer ends it if nobody confirms it. */
final class Subscription extends Task {
    private final Topic topic;
    private final Mailbox mailbox;
    private SubscriptionState state;

    Subscription(Context context, Topic topic, SubscriptionState state) {
        super(context);
        this.topic = topic;
        this.state = state;
        this.mailbox = new Mailbox(topic.topics(), id(), false);
    }

    Subscription(Context context, Saved saved, Restored restored) {
        super(context, saved);
        this.topic = restored.get(Topic.class, saved.state().number());
        this.state = SubscriptionState.read(saved.state());
        this.mailbox = new Mailbox(topic.topics(), id(), false);
    }

    /** About the memory that one takes. */
    static long weight(SubscriptionState state) {
        return Topics.weight(state.labels())
                + state.id().length()
                + state.endpoint().length()
                + state.queue().length()
                + state.deadLetterQueue().length();
    }

    Topic topic() {
        return topic;
    }

    SubscriptionState state() {
        return state;
    }

    Mailbox mailbox() {
        return mailbox;
    }

    /** Where its copies go now. A queue is found by its name each time, so it may come later, or be made anew. */
    @Nullable
    Queue destination() {
        if (!state.hasMailbox()) {
            return topic.topics().host().findShared(state.queue());
        }
        Queue queue = mailbox.find();
        return queue != null ? queue : setDeadLetters(mailbox.open());
    }

    @Nullable
    Queue deadLetterQueue() {
        return state.deadLetterQueue().isEmpty() ? null : topic.topics().host().findShared(state.deadLetterQueue());
    }

    void awaitConfirmation(long millis, @Nullable Message greeting) {
        runAt(context().nowMillis() + Math.max(0, millis));
        if (greeting != null && state.hasMailbox()) {
            requireNonNull(destination()).append(new Entry(context().nowMillis(), greeting));
        }
    }

    void change(ChangeSubscription request) {
        SubscriptionState next = new SubscriptionState(
                state.id(),
                state.endpoint(),
                state.queue(),
                Objects.requireNonNullElse(request.deadLetterQueue(), state.deadLetterQueue()),
                state.isPending() && !request.confirms(),
                request.labels().applyTo(state.labels()));
        requireSound(next);
        topic.topics().requireRoom(weight(next) - weight(state));
        touch();
        topic.forget(this);
        state = next;
        topic.adopt(this);
        if (!next.isPending()) {
            runAt(NEVER);
        }
        Queue queue = mailbox.find();
        if (queue != null) {
            setDeadLetters(queue);
        }
    }

    static void requireSound(SubscriptionState state) {
        Topics.requireShort(state.deadLetterQueue());
    }

    void delete() {
        endTask();
        topic.forget(this);
        mailbox.delete();
    }

    @Override
    protected void run() {
        if (isDue()) {
            delete();
        }
    }

    @Override
    protected int kind() {
        return Stored.SUBSCRIPTION;
    }

    @Override
    protected void writeFields(Encoder out) {
        state.write(out.number(topic.id()));
    }

    private Queue setDeadLetters(Queue queue) {
        queue.override(
                state.deadLetterQueue().isEmpty()
                        ? Fields.EMPTY
                        : Fields.EMPTY
                                .with("x-dead-letter-exchange", Value.of(""))
                                .with("x-dead-letter-routing-key", Value.of(state.deadLetterQueue()))
                                .with("x-dead-letter-strategy", Value.of("at-least-once")));
        return queue;
    }
}
