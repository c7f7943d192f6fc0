package io.millrace.engine.queue;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.core.Context;
import io.millrace.engine.stream.Feed;
import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.store.Entry;
import io.millrace.store.activity.Happening;
import io.millrace.store.activity.Spot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses a queue's next message, and hands it to a consumer. */
record Dispatcher(Context context, Queue queue, Levels levels, Subscribers subscribers) {
    /** A queue saves the records that it has parked, so without a limit one stuck key would make it copy its whole stream. */
    private static final int MAX_PARKED_FROM_FEED = 100_000;
    /** Serves every consumer that has room. Returns false if the batch ran out of time for it. */
    boolean dispatch() {
        while (queue.returns().underWay() == 0 && hasMore()) {
            Subscriber subscriber =
                    queue.options().singleActiveConsumer() ? subscribers.singleActive() : subscribers.next();
            if (subscriber == null) {
                return true;
            }
            Taken taken = poll();
            if (taken == null) {
                return !hasMore();
            }
            subscribers.deliver(subscriber, taken);
        }
        return true;
    }

    @Nullable
    Taken poll() {
        for (Ledger ledger = nextLedger(); ledger != null; ledger = nextLedger()) {
            long offset = ledger.nextToGo();
            Entry entry = ledger.read(offset);
            // Not at its deadline yet: that lets a TTL of 0 reach a consumer that is waiting.
            if (queue.deadline(entry) >= context.nowMillis()) {
                levels.countDelivery(ledger, queue.options().priorityShare());
                return ledger.take(offset, entry);
            }
            if (!queue.mayGoOn()) {
                break;
            }
            queue.evictions().discard(ledger.take(offset, entry), Death.Reason.EXPIRED);
        }
        return null;
    }

    private long parkedCount() {
        return levels.sum(ledger -> ledger.length() - ledger.size() + ledger.delayed());
    }

    private boolean hasMore() {
        Feed feed = queue.feed();
        return !queue.isPaused()
                && (levels.anyWaits() || (feed != null && feed.hasMore() && parkedCount() < MAX_PARKED_FROM_FEED));
    }

    /** Takes from the queue's stream only when there is nothing else. */
    private @Nullable Ledger nextLedger() {
        Feed feed = queue.feed();
        while (feed != null && !levels.anyWaits() && hasMore()) {
            if (!queue.mayGoOn()) {
                return null;
            }
            Feed.Item item = feed.next();
            if (item != null) {
                takeIn(item);
            }
        }
        return queue.isPaused() ? null : levels.next(queue.options().priorityShare());
    }

    /** A stream's own consumers get every message, in its order. */
    private static Entry asReplayed(Entry entry) {
        Envelope envelope = entry.message().envelope();
        return new Entry(
                entry.timeMillis(),
                new Message(
                        envelope.movedTo(envelope.address()), entry.message().body()));
    }

    private void takeIn(Feed.Item item) {
        Entry entry = queue.declaration().access() == DeclareQueue.Access.TAP ? asReplayed(item.entry()) : item.entry();
        Spot spot = queue.accept(entry);
        if (spot != null) {
            context.witness()
                    .forwarded(Happening.FED, queue.host().name(), entry.message(), item.source(), List.of(spot), "");
        }
    }
}
