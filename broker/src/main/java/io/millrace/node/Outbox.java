package io.millrace.node;

import io.millrace.engine.effect.Effect;
import io.millrace.message.Body;
import io.millrace.message.Message;
import io.millrace.store.StoredBody;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Passes one client's effects from the node's thread to the client's, a turn's worth at a time. */
final class Outbox {
    private static final int EFFECT_BYTES = 64;

    /** From this size on it pays to find out whether other clients hold the same body. */
    private static final int LARGE_BODY_BYTES = 64 << 10;

    private final Flow flow;
    private final ArrayDeque<Effect> gathered = new ArrayDeque<>(2);
    private long gatheredBytes;
    private long gatheredAnswerBytes;

    // Guarded by this.
    private final ArrayDeque<Effect> handedOver = new ArrayDeque<>(2);
    private boolean closed;

    private final AtomicLong heldBytes = new AtomicLong();
    private final AtomicLong largeBodyBytes = new AtomicLong();
    private final AtomicLong answerBytes = new AtomicLong();

    Outbox(Flow flow) {
        this.flow = flow;
    }

    /** The memory that an effect holds, beside its {@link #largeBody}. */
    static int weight(Effect effect) {
        if (effect instanceof Effect.Carrier carrier) {
            Message message = carrier.message();
            boolean isApart =
                    message.body() instanceof StoredBody || message.body().size() >= LARGE_BODY_BYTES;
            return message.weight() - (isApart ? message.body().size() : 0);
        }
        return EFFECT_BYTES;
    }

    /** The window bounds deliveries to consumers. All else is bounded only by not reading the client's requests. */
    static int weightAsAnswer(Effect effect) {
        if (effect instanceof Effect.Delivery delivery && delivery.consumerTag() != null) {
            return 0;
        }
        Body large = largeBody(effect);
        return weight(effect) + (large == null ? 0 : large.size());
    }

    /** One in memory, which the effects of many clients may share. */
    static @Nullable Body largeBody(Effect effect) {
        return effect instanceof Effect.Carrier carrier
                        && carrier.message().body() instanceof Body.InMemory body
                        && body.size() >= LARGE_BODY_BYTES
                ? body
                : null;
    }

    static @Nullable StoredBody storedBody(Effect effect) {
        return effect instanceof Effect.Carrier carrier && carrier.message().body() instanceof StoredBody body
                ? body
                : null;
    }

    static void unpinAll(Collection<Effect> effects) {
        effects.stream().map(Outbox::storedBody).filter(Objects::nonNull).forEach(StoredBody::unpin);
    }

    /** For the node's thread. Returns whether this is the turn's first effect. */
    boolean gather(Effect effect) {
        Effect last = gathered.peekLast();
        if (effect instanceof Effect.Accepted more
                && last instanceof Effect.Accepted run
                && run.session() == more.session()) {
            gathered.removeLast();
            gathered.add(new Effect.Accepted(run.session(), run.count() + more.count()));
            return false;
        }
        StoredBody stored = storedBody(effect);
        if (stored != null) {
            stored.pin();
        }
        Body large = largeBody(effect);
        if (large != null) {
            largeBodyBytes.addAndGet(large.size());
            flow.holdBody(large);
        }
        gathered.add(effect);
        gatheredBytes += weight(effect);
        gatheredAnswerBytes += weightAsAnswer(effect);
        return last == null;
    }

    /** For the node's thread, at the end of its turn. */
    synchronized void handOver() {
        if (closed) {
            unpinAll(gathered);
            gathered.forEach(effect -> release(largeBody(effect)));
        } else {
            handedOver.addAll(gathered);
            addHeld(gatheredBytes);
            answerBytes.addAndGet(gatheredAnswerBytes);
        }
        gathered.clear();
        gatheredBytes = 0;
        gatheredAnswerBytes = 0;
    }

    synchronized void takeAll(ArrayDeque<Effect> into) {
        into.addAll(handedOver);
        handedOver.clear();
    }

    /** Drops all later effects, and gives up those that were not yet taken. */
    synchronized void close(ArrayDeque<Effect> into) {
        takeAll(into);
        closed = true;
        into.forEach(effect -> release(largeBody(effect)));
        addHeld(-heldBytes.get());
    }

    long heldBytes() {
        return heldBytes.get() + largeBodyBytes.get();
    }

    /** For an effect's {@link #largeBody}, once it is sent or given up. */
    void release(@Nullable Body large) {
        if (large != null) {
            largeBodyBytes.addAndGet(-large.size());
            flow.releaseBody(large);
        }
    }

    /** The weight of all the answers that were ever handed over. */
    long answerBytes() {
        return answerBytes.get();
    }

    void addHeld(long bytes) {
        heldBytes.addAndGet(bytes);
        flow.addOutbound(bytes);
    }
}
