package io.millrace.federation;

import io.millrace.protocol.amqp091.AmqpClient;
import io.netty.channel.EventLoop;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Publishes what a source delivers, and acknowledges each message there only once the destination has confirmed it. */
final class Forwarding {
    /** Past this, the source is not read. */
    private static final long MAX_PENDING_BYTES = 8 << 20;

    private static final long RETRY_MILLIS = 1_000;

    private record Pending(long tag, Rewriter.Outgoing message) {
        long bytes() {
            return (long) message.body().length + message.properties().bytes().length;
        }
    }

    private final AmqpClient source;
    private final AmqpClient destination;
    private final Rewriter rewriter;
    private final boolean needsQueue;
    private final Tally tally;
    private final EventLoop loop;
    private final NavigableMap<Long, Pending> unconfirmed = new TreeMap<>();
    private final NavigableMap<Long, Pending> unsettled = new TreeMap<>();

    /** By tag. They are kept here, since a source may count each return against a message. */
    private final NavigableMap<Long, Pending> refused = new TreeMap<>();

    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private long allowance;
    private long pendingBytes;
    private long settled;
    private long lastStreamOffset = -1;
    private boolean hasLoopedQueue;

    /** @param allowance how many messages it takes */
    Forwarding(
            AmqpClient source,
            AmqpClient destination,
            Rewriter rewriter,
            boolean needsQueue,
            long allowance,
            Tally tally,
            EventLoop loop) {
        this.source = source;
        this.destination = destination;
        this.rewriter = rewriter;
        this.needsQueue = needsQueue;
        this.allowance = allowance;
        this.tally = tally;
        this.loop = loop;
        review();
    }

    /** Completes once it takes no more, and has settled all that it took. */
    CompletableFuture<?> finished() {
        return finished;
    }

    void takeNoMore() {
        allowance = 0;
        source.cancel();
        review();
    }

    int pending() {
        return unsettled.size();
    }

    long settled() {
        return settled;
    }

    /** The first that the destination has not confirmed. It is empty until a stream has delivered something. */
    OptionalLong nextStreamOffset() {
        if (lastStreamOffset < 0) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(
                unsettled.isEmpty()
                        ? lastStreamOffset + 1
                        : unsettled.firstEntry().getValue().message().streamOffset());
    }

    boolean isRefused() {
        return !refused.isEmpty();
    }

    void onDelivery(AmqpClient.Delivery delivery) {
        if (allowance == 0) {
            return; // It goes back when the connection closes.
        }
        if (--allowance == 0) {
            source.cancel(); // Else each acknowledgement brings a message that has to be returned.
        }
        Pending pending = new Pending(delivery.tag(), rewriter.rewrite(delivery));
        unsettled.put(pending.tag(), pending);
        lastStreamOffset = pending.message().streamOffset();
        pendingBytes += pending.bytes();
        if (pending.message().fate() == Rewriter.Fate.DROP) {
            settle(List.of(pending));
        } else if (refused.isEmpty()) {
            publish(pending);
        } else {
            refused.put(pending.tag(), pending);
        }
        review();
    }

    void onConfirm(long number, boolean andEarlier, boolean accepted) {
        Collection<Pending> named = unconfirmed
                .subMap(andEarlier ? Long.MIN_VALUE : number, true, number, true)
                .values();
        List<Pending> answered = List.copyOf(named);
        named.clear();
        if (accepted) {
            settle(answered);
        } else {
            if (refused.isEmpty()) {
                var unused = loop.schedule(this::retry, RETRY_MILLIS, TimeUnit.MILLISECONDS);
            }
            answered.forEach(pending -> refused.put(pending.tag(), pending));
        }
        review();
    }

    private void publish(Pending pending) {
        Rewriter.Outgoing message = pending.message();
        boolean isParked = message.fate() == Rewriter.Fate.PARK;
        if (isParked && !hasLoopedQueue) {
            hasLoopedQueue = true;
            destination.declareQueue(message.key());
        }
        long number = destination.publish(
                message.exchange(), message.key(), needsQueue || isParked, message.properties(), message.body());
        unconfirmed.put(number, pending);
    }

    private void retry() {
        if (!destination.ended().isDone()) {
            refused.values().forEach(this::publish);
            refused.clear();
            review();
        }
    }

    /** One acknowledgement covers all that no unsettled delivery precedes. */
    private void settle(List<Pending> messages) {
        for (Pending pending : messages) {
            unsettled.remove(pending.tag());
            pendingBytes -= pending.bytes();
            tally.count(pending.message().fate() != Rewriter.Fate.FORWARD);
        }
        settled += messages.size();
        long firstUnsettled = unsettled.isEmpty() ? Long.MAX_VALUE : unsettled.firstKey();
        messages.stream()
                .mapToLong(Pending::tag)
                .filter(tag -> tag < firstUnsettled)
                .max()
                .ifPresent(tag -> source.acknowledge(tag, true));
        messages.stream()
                .filter(pending -> pending.tag() > firstUnsettled)
                .forEach(pending -> source.acknowledge(pending.tag(), false));
    }

    private void review() {
        source.readWhile(refused.isEmpty() && pendingBytes < MAX_PENDING_BYTES);
        if (allowance == 0 && unsettled.isEmpty()) {
            finished.complete(true);
        }
    }
}
