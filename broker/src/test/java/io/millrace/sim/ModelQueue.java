package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Death;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.sim.Sightings.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What a queue's arguments do to its messages and consumers. */
final class ModelQueue {
    static final long UNLIMITED = Long.MAX_VALUE;

    private final DeclareQueue declaration;
    private final long owner;
    private final ModelDeadLetters deadLetters;
    private final Sightings sightings;
    private final boolean quorum;
    private final boolean ordered;
    private final boolean twoPriorities;
    private final ModelBacklog backlog = new ModelBacklog();
    private final ModelTurns turns;
    private final List<ModelSession.Consumer> consumers = new ArrayList<>();
    private final Map<Value, Long> firstSeenMillis = new HashMap<>();

    /** Expired messages that the engine may not have reached yet, as they lay behind a delayed one or within a group. */
    private final List<ModelCopy> lingering = new ArrayList<>();

    private boolean expiresLate;
    private long arrivals;
    private long lastUsedMillis;
    private long expiredAtMillis;
    private boolean stirred;
    private boolean paused;
    private boolean deleted;

    ModelQueue(DeclareQueue declaration, long client, ModelDeadLetters deadLetters, Sightings sightings) {
        this.declaration = declaration;
        this.owner = declaration.access() == DeclareQueue.Access.SHARED ? Parcel.NO_CLIENT : client;
        this.deadLetters = deadLetters;
        this.sightings = sightings;
        this.quorum = "quorum".equals(text("x-queue-type"));
        this.ordered = number("x-ordered-groups", 0) != 0;
        this.twoPriorities = quorum && number("x-max-priority", 0) == 0 && !ordered;
        this.turns = new ModelTurns(number("x-priority-share", twoPriorities ? 2 : 0), sightings);
        this.expiresLate = ordered;
    }

    String name() {
        return declaration.name();
    }

    long owner() {
        return owner;
    }

    boolean isEmpty() {
        return backlog.unleased().isEmpty();
    }

    boolean hasSomethingToDeliver() {
        return !paused && !backlog.ready().isEmpty();
    }

    boolean leavesAConsumerWaiting() {
        return !paused
                && backlog.ready().stream()
                        .anyMatch(copy -> !entitled(copy.message).isEmpty());
    }

    void requireLength(long reported) {
        int least = backlog.waiting().size();
        int most = lingering.isEmpty() ? least : backlog.unleased().size() + lingering.size();
        check(reported >= least && reported <= most, "wrong count of messages", name(), reported, least, most);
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

    void setPaused(boolean wanted) {
        paused = wanted;
    }

    /** Lets it see the time. In a batch without timers, only a queue that a command touches does. */
    void stir(long now) {
        stirred = true;
        backlog.advanceTo(now);
    }

    /** Whether it was stirred since this was last asked. */
    boolean takeStirred() {
        boolean was = stirred;
        stirred = false;
        return was;
    }

    void unsubscribe(ModelSession.Consumer consumer, boolean lostByBroker, long now) {
        consumers.remove(consumer);
        use(now);
        stir(now);
        if (consumers.isEmpty() && declaration.autoDelete() && !(lostByBroker && declaration.durable())) {
            // When a time-out ends the last consumer, the queue's own timer may or may not have come first.
            backlog.unleased().stream()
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
        return dropsOverflow() || !exceedsLimits(count, bytes);
    }

    boolean isRepeat(Message message, long now) {
        Long seenMillis = firstSeenMillis.get(header(message, "x-dedup-id"));
        return seenMillis != null && now - seenMillis < number("x-dedup-window", 0);
    }

    /** Returns whether its publisher gets a confirm. */
    boolean offer(Message message, Delay delay, long now) {
        stir(now);
        if (isRepeat(message, now)) {
            sightings.note(Event.REPEAT);
            return true;
        }
        if (!hasRoomFor(1, message.body().size())) {
            if (text("x-overflow").equals("reject-publish-dlx")) {
                deadLetters.send(this, message, Death.Reason.OVERFLOW, false);
            }
            return false;
        }
        if (header(message, "x-dedup-id") != null) {
            firstSeenMillis.put(header(message, "x-dedup-id"), now);
        }
        backlog.add(copyOf(message, delay, now));
        return true;
    }

    /** Leases the message that the engine delivered, which must have been the next. */
    ModelCopy take(Effect.Delivery delivery, ModelSession.Consumer consumer, long now) {
        ModelCopy copy = find(Messages.id(delivery.message()));
        check(!paused, "a paused queue delivered", copy, name());
        check(copy.dueMillis <= now, "a message came early", copy, name(), copy.dueMillis - now);
        check(copy.deadline >= now, "an expired message was delivered", copy, name());
        judgeTurn(copy, consumer != null && consumer.isSelective() ? consumer : null, now);
        int count = deliveryLimit() >= 0 || quorum || number("x-retry-delay", 0) > 0 ? copy.returns : 0;
        check(
                delivery.redelivered() == (copy.returns > 0) && delivery.deliveryCount() == count,
                "a delivery misstates its past",
                delivery,
                copy.returns);
        copy.isLeased = true;
        return copy;
    }

    void settle(ModelCopy copy, Outcome outcome, long now) {
        stir(now);
        backlog.remove(copy);
        // A lease that times out along with its queue may have ended first.
        if ((deleted && expiredAtMillis != now) || outcome == Outcome.ACCEPT) {
            return;
        }
        copy.returns++;
        copy.isLeased = false;
        if (outcome == Outcome.REJECT) {
            discard(copy, Death.Reason.REJECTED);
        } else if (outcome == Outcome.RETURN && deliveryLimit() >= 0 && copy.returns > deliveryLimit()) {
            giveUpOn(copy);

        } else if (copy.deadline <= now) {
            discard(copy, Death.Reason.EXPIRED);
        } else if (!deleted) {
            if (outcome == Outcome.RETURN) {
                backOff(copy, now);
            }
            backlog.add(copy);
        }
    }

    boolean isOverflowing() {
        return dropsOverflow() && exceedsLimits(0, 0);
    }

    /** Gives up what has expired, and then what no longer fits. */
    void shed(long now) {
        for (ModelCopy copy : backlog.waiting()) {
            if (copy.deadline <= now) {
                expire(copy);
            }
        }
        while (isOverflowing()) {
            List<ModelCopy> waiting = backlog.waiting();
            boolean dropsLowest = "drop-lowest".equals(text("x-overflow"));
            int level = waiting.get(twoPriorities || dropsLowest ? waiting.size() - 1 : 0).level;
            sightings.noteIf(dropsLowest && level < waiting.get(0).level, Event.DROP_LOWEST);
            discard(
                    waiting.stream()
                            .filter(copy -> copy.level == level)
                            .findFirst()
                            .orElseThrow(),
                    Death.Reason.OVERFLOW);
        }
    }

    /** The consumers that a message could go to now. */
    List<ModelSession.Consumer> entitled(Message message) {
        boolean single = number("x-single-active-consumer", 0) != 0;
        List<ModelSession.Consumer> contenders = consumers.stream()
                .filter(consumer -> single || (consumer.hasRoom() && consumer.wants(message)))
                .toList();
        long top = contenders.stream()
                .mapToLong(ModelSession.Consumer::priority)
                .max()
                .orElse(0);
        return contenders.stream()
                .filter(consumer -> consumer.priority() == top)
                .limit(single ? 1 : Long.MAX_VALUE)
                .filter(consumer ->
                        consumer.hasRoom() && consumer.wants(message) && !(single && othersHoldLeases(consumer)))
                .toList();
    }

    void purge() {
        backlog.purge();
        lingering.clear();
        deadLetters.onPurge(this);
    }

    void delete() {
        purge();
        deleted = true;
    }

    private ModelCopy copyOf(Message message, Delay delay, long now) {
        Envelope envelope = message.envelope();
        long ttl = Math.min(
                number("x-message-ttl", UNLIMITED),
                envelope.ttlMillis() == Envelope.NO_TTL ? UNLIMITED : envelope.ttlMillis());
        long readyMillis = Math.max(now, delay.absolute() ? delay.millis() : now + delay.millis());
        ModelCopy copy = new ModelCopy();
        copy.message = message;
        copy.arrival = arrivals++;
        copy.level = twoPriorities
                ? (envelope.priority() > 4 ? 1 : 0)
                : (int) Math.min(envelope.priority(), number("x-max-priority", 0));
        copy.group = ordered ? Objects.toString(header(message, "x-group-id"), null) : null;
        copy.dueMillis = delay.isSet() ? readyMillis : now + number("x-default-delay", 0);
        copy.deadline = ttl == UNLIMITED ? UNLIMITED : readyMillis + ttl;
        expiresLate |= delay.isSet() && text("x-message-ttl") != null;
        sightings.noteIf(copy.dueMillis > now, Event.DELAY);
        return copy;
    }

    /** One that lingers can still be delivered in the millisecond of its deadline. */
    private ModelCopy find(long id) {
        ModelCopy found = Stream.concat(backlog.unleased().stream(), lingering.stream())
                .filter(copy -> Messages.id(copy.message) == id)
                .findFirst()
                .orElse(null);
        check(found != null, "a message was misrouted, doubled or resurrected", id, name());
        if (lingering.remove(found)) {
            deadLetters.withdraw(this, found.message);
            backlog.add(found);
        }
        return found;
    }

    private void judgeTurn(ModelCopy served, ModelSession.Consumer selective, long now) {
        if (served.group != null) {
            // On its way here the engine has dropped those that had expired.
            backlog.unleased().stream()
                    .filter(copy ->
                            served.group.equals(copy.group) && copy.arrival < served.arrival && copy.deadline <= now)
                    .forEach(this::expire);
        }
        List<ModelCopy> ready = backlog.ready();
        check(
                ready.contains(served),
                "a message went out before an earlier one of its group was settled",
                served,
                name());
        List<ModelCopy> others = ready.stream()
                .filter(copy -> copy != served && copy.deadline > now)
                .filter(copy -> selective == null || selective.wants(copy.message))
                .toList();
        sightings.noteIf(selective != null && !selective.wants(ready.get(0).message), Event.SELECTED);
        if (!ordered) {
            turns.judgeByLevel(served, others);
        } else if (selective != null) {
            served.passedBy.clear();
        } else if (lingering.isEmpty()) {
            turns.judgeByGroup(served, others);
            sightings.noteIf(backlog.waiting().size() > ready.size(), Event.GROUP_HELD_UP);
        }
    }

    /** It ends early for a message that will have expired by then. */
    private void backOff(ModelCopy copy, long now) {
        long millis = number("x-retry-delay", 0);
        long most = number("x-retry-max-delay", 3_600_000);
        for (int earlier = 1; earlier < copy.returns && millis < most; earlier++) {
            millis *= number("x-retry-multiplier", 2);
        }
        millis = Math.min(millis, most);
        copy.dueMillis = Math.min(now + millis - 1, copy.deadline) + 1;
        sightings.noteIf(millis > 0, Event.BACK_OFF);
    }

    private void giveUpOn(ModelCopy copy) {
        switch (Objects.requireNonNullElse(text("x-poison-action"), "dead-letter")) {
            case "drop" -> sightings.note(Event.POISON_DROPPED);
            case "pause" -> {
                sightings.note(Event.POISON_PAUSED);
                paused = true;
                if (deleted) {
                    deadLetters.allow(this, copy.message, Death.Reason.EXPIRED);
                } else {
                    backlog.add(copy);
                }
            }
            default -> discard(copy, Death.Reason.DELIVERY_LIMIT);
        }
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

    private boolean dropsOverflow() {
        return text("x-overflow") == null || text("x-overflow").startsWith("drop-");
    }

    private boolean exceedsLimits(long count, long bytes) {
        List<ModelCopy> waiting = backlog.waiting();
        return waiting.size() + count > number("x-max-length", UNLIMITED)
                || waiting.stream()
                                        .mapToLong(copy -> copy.message.body().size())
                                        .sum()
                                + bytes
                        > number("x-max-length-bytes", UNLIMITED);
    }

    private void expire(ModelCopy copy) {
        discard(copy, Death.Reason.EXPIRED);
        if (expiresLate) {
            lingering.add(copy);
            deadLetters.mayLinger(this, copy.message);
        }
    }

    private void discard(ModelCopy copy, Death.Reason reason) {
        backlog.remove(copy);
        if (deleted) {
            deadLetters.allow(this, copy.message, reason);
        } else {
            deadLetters.send(this, copy.message, reason, true);
        }
    }

    private static Value header(Message message, String name) {
        return message.envelope().headers().get(name);
    }
}
