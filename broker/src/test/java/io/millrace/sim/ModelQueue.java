package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;

/** A queue as a sorted list of the messages that wait. */
final class ModelQueue {
    static final long UNLIMITED = Long.MAX_VALUE;

    /** A message in this queue, waiting or leased. */
    static final class Copy {
        Message message;
        long arrival;
        int level;
        long deadline;
        int returns;

        @Override
        public String toString() {
            return "message " + Messages.id(message);
        }
    }

    private final DeclareQueue declaration;
    private final long owner;
    private final ModelDeadLetters deadLetters;
    private final boolean quorum;
    private final boolean twoPriorities;
    private final TreeSet<Copy> waiting =
            new TreeSet<>(Comparator.<Copy>comparingInt(copy -> -copy.level).thenComparingLong(copy -> copy.arrival));
    private final List<ModelSession.Consumer> consumers = new ArrayList<>();
    private long arrivals;
    private long waitingBytes;
    private long lastUsedMillis;
    private long expiredAtMillis;
    private boolean deleted;

    ModelQueue(DeclareQueue declaration, long client, ModelDeadLetters deadLetters) {
        this.declaration = declaration;
        this.owner = declaration.access() == DeclareQueue.Access.SHARED ? Parcel.NO_CLIENT : client;
        this.deadLetters = deadLetters;
        this.quorum = "quorum".equals(text("x-queue-type"));
        this.twoPriorities = quorum && number("x-max-priority", 0) == 0;
    }

    String name() {
        return declaration.name();
    }

    long owner() {
        return owner;
    }

    int size() {
        return waiting.size();
    }

    boolean isSink() {
        return ModelDeadLetters.SINKS.contains(name());
    }

    boolean isDeleted() {
        return deleted;
    }

    List<ModelSession.Consumer> consumers() {
        return consumers;
    }

    String text(String argument) {
        return Objects.toString(declaration.arguments().get(argument), null);
    }

    long number(String argument, long otherwise) {
        return declaration.arguments().get(argument) instanceof Value.Scalar scalar ? scalar.bits() : otherwise;
    }

    void use(long now) {
        lastUsedMillis = now;
    }

    void unsubscribe(ModelSession.Consumer consumer, boolean lostByBroker, long now) {
        consumers.remove(consumer);
        use(now);
        if (consumers.isEmpty() && declaration.autoDelete() && !(lostByBroker && declaration.durable())) {
            // When a time-out ends the last consumer, the queue's own timer may or may not have come first.
            waiting.stream()
                    .filter(copy -> copy.deadline <= now)
                    .forEach(copy -> deadLetters.allow(this, copy.message, Death.Reason.EXPIRED));
            delete();
        }
    }

    void deleteIfIdle(long now) {
        if (isIdle(now)) {
            shed(now);
            expiredAtMillis = now;
            delete();
        }
    }

    boolean hasRoomFor(long count, long bytes) {
        return dropsHead() || !exceedsLimits(count, bytes);
    }

    /** Returns whether it took the message. */
    boolean offer(Message message, long now) {
        if (!hasRoomFor(1, message.body().size())) {
            if (text("x-overflow").equals("reject-publish-dlx")) {
                deadLetters.send(this, message, Death.Reason.OVERFLOW, false);
            }
            return false;
        }
        Envelope envelope = message.envelope();
        long ttl = Math.min(
                number("x-message-ttl", UNLIMITED),
                envelope.ttlMillis() == Envelope.NO_TTL ? UNLIMITED : envelope.ttlMillis());
        Copy copy = new Copy();
        copy.message = message;
        copy.arrival = arrivals++;
        copy.deadline = ttl == UNLIMITED ? UNLIMITED : now + ttl;
        copy.level = twoPriorities
                ? (envelope.priority() > 4 ? 1 : 0)
                : (int) Math.min(envelope.priority(), number("x-max-priority", 0));
        add(copy);
        return true;
    }

    /** Takes out the message that the engine delivered, which must have been the next. */
    Copy take(Effect.Delivery delivery, long now) {
        long id = Messages.id(delivery.message());
        Copy copy = waiting.stream()
                .filter(candidate -> Messages.id(candidate.message) == id)
                .findFirst()
                .orElse(null);
        check(copy != null, "a message was misrouted, doubled or resurrected", id, name());
        check(copy.deadline >= now, "an expired message was delivered", copy, name());
        for (Copy ahead : waiting.headSet(copy)) {
            boolean mayPass = ahead.deadline <= now || (twoPriorities && ahead.level > copy.level);
            check(mayPass, "a message overtook another", copy, ahead, name());
        }
        int count = deliveryLimit() >= 0 || quorum ? copy.returns : 0;
        check(
                delivery.redelivered() == (copy.returns > 0) && delivery.deliveryCount() == count,
                "a delivery misstates its past",
                delivery,
                copy.returns);
        remove(copy);
        return copy;
    }

    void settle(Copy copy, Outcome outcome, long now) {
        // A lease that times out along with its queue may have ended first.
        if ((deleted && expiredAtMillis != now) || outcome == Outcome.ACCEPT) {
            return;
        }
        copy.returns++;
        if (outcome == Outcome.REJECT) {
            discard(copy, Death.Reason.REJECTED);
        } else if (outcome == Outcome.RETURN && deliveryLimit() >= 0 && copy.returns > deliveryLimit()) {
            discard(copy, Death.Reason.DELIVERY_LIMIT);
        } else if (copy.deadline <= now && outcome == Outcome.RESTORE && isIdle(now)) {
            // The queue's time was up while the message was still leased, and only its timer has yet to run.
            deadLetters.allow(this, copy.message, Death.Reason.EXPIRED);
        } else if (copy.deadline <= now) {
            discard(copy, Death.Reason.EXPIRED);
        } else if (!deleted) {
            add(copy);
        }
    }

    boolean isOverflowing() {
        return dropsHead() && exceedsLimits(0, 0);
    }

    /** Gives up what has expired, and then what no longer fits. */
    void shed(long now) {
        for (Copy copy : waiting.toArray(Copy[]::new)) {
            if (copy.deadline <= now) {
                discard(remove(copy), Death.Reason.EXPIRED);
            }
        }
        while (isOverflowing()) {
            int level = twoPriorities ? waiting.last().level : waiting.first().level;
            Copy head = waiting.stream()
                    .filter(copy -> copy.level == level)
                    .findFirst()
                    .orElseThrow();
            discard(remove(head), Death.Reason.OVERFLOW);
        }
    }

    /** The consumers that a message could go to now. */
    List<ModelSession.Consumer> entitled() {
        boolean single = number("x-single-active-consumer", 0) != 0;
        List<ModelSession.Consumer> contenders = consumers.stream()
                .filter(consumer -> single || consumer.hasRoom())
                .toList();
        long top = contenders.stream()
                .mapToLong(ModelSession.Consumer::priority)
                .max()
                .orElse(0);
        return contenders.stream()
                .filter(consumer -> consumer.priority() == top)
                .limit(single ? 1 : Long.MAX_VALUE)
                .filter(consumer -> consumer.hasRoom() && !(single && othersHoldLeases(consumer)))
                .toList();
    }

    void purge() {
        waiting.clear();
        waitingBytes = 0;
        deadLetters.onPurge(this);
    }

    void delete() {
        purge();
        deleted = true;
    }

    private boolean isIdle(long now) {
        return consumers.isEmpty() && now - lastUsedMillis >= number("x-expires", UNLIMITED);
    }

    private boolean othersHoldLeases(ModelSession.Consumer active) {
        return consumers.stream().anyMatch(other -> other != active && other.holdsLeases());
    }

    private long deliveryLimit() {
        return number("x-delivery-limit", quorum ? 20 : -1);
    }

    private boolean dropsHead() {
        return text("x-overflow") == null || text("x-overflow").equals("drop-head");
    }

    private boolean exceedsLimits(long count, long bytes) {
        return size() + count > number("x-max-length", UNLIMITED)
                || waitingBytes + bytes > number("x-max-length-bytes", UNLIMITED);
    }

    private void add(Copy copy) {
        waiting.add(copy);
        waitingBytes += copy.message.body().size();
    }

    private Copy remove(Copy copy) {
        waiting.remove(copy);
        waitingBytes -= copy.message.body().size();
        return copy;
    }

    private void discard(Copy copy, Death.Reason reason) {
        if (deleted) {
            deadLetters.allow(this, copy.message, reason);
        } else {
            deadLetters.send(this, copy.message, reason, true);
        }
    }
}
