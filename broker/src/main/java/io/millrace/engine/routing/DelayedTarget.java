package io.millrace.engine.routing;

import io.millrace.codec.MalformedException;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.store.Entry;
import io.millrace.store.activity.Spot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue that a message reaches through an exchange that delays it. The message enters the queue at once, and is held there. */
record DelayedTarget(Target target, long millis) implements Target {
    static final String TYPE = "x-delayed-message";

    /** The exchange's argument that says how it routes. */
    static final String ROUTING = "x-delayed-type";

    private static final String HEADER = "x-delay";

    /** As in RabbitMQ's plugin, a header that is not a positive number means no delay. */
    static long millisOf(Envelope envelope) {
        Value header = envelope.headers().get(HEADER);
        try {
            return header == null ? 0 : Math.max(0, Delay.millis(HEADER, header));
        } catch (MalformedException e) {
            return 0;
        }
    }

    @Override
    public long id() {
        return target.id();
    }

    @Override
    public String name() {
        return target.name();
    }

    @Override
    public String describe() {
        return target.describe();
    }

    @Override
    public Target itself() {
        return target;
    }

    @Override
    public Delay delayOf(Envelope envelope) {
        return Delay.after(millis);
    }

    @Override
    public boolean hasRoomFor(long count, long bytes) {
        return target.hasRoomFor(count, bytes);
    }

    @Override
    public boolean hasRoomForDeadLetter(long bytes) {
        return target.hasRoomForDeadLetter(bytes);
    }

    @Override
    public boolean isRepeat(Message message) {
        return target.isRepeat(message);
    }

    @Override
    public @Nullable Spot accept(Entry entry) {
        return target.accept(delayed(entry));
    }

    @Override
    public Spot append(Entry entry) {
        return target.append(delayed(entry));
    }

    @Override
    public boolean onRefused(Message message) {
        return target.onRefused(message);
    }

    @Override
    public List<String> tracedHeaders() {
        return target.tracedHeaders();
    }

    /** The header turns negative, which tells receivers that it was obeyed, and other exchanges not to obey it again. */
    private Entry delayed(Entry entry) {
        Envelope envelope =
                entry.message().envelope().withDelay(Delay.after(millis)).withNote(HEADER, negated());
        return new Entry(
                entry.timeMillis(), new Message(envelope, entry.message().body()));
    }

    /** Some clients expect 32 bits. */
    private Value negated() {
        return new Value.Scalar(millis <= Integer.MAX_VALUE ? Value.Type.INT32 : Value.Type.INT64, -millis);
    }
}
