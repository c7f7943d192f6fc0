package io.millrace.engine.queue;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.core.Context;
import io.millrace.engine.stream.Feed;
import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.store.Entry;
import io.millrace.store.OffsetSet;
import io.millrace.store.activity.Happening;
import io.millrace.store.activity.Spot;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Chooses a queue's next message, and hands it to a consumer. */
record Dispatcher(Context context, Queue queue, Levels levels, Subscribers subscribers) {
    /** A queue saves the records that it has parked, so without a limit one stuck key would make it copy its whole stream. */
    private static final int MAX_PARKED_FROM_FEED = 100_000;

    /** Serves every consumer that has room. Returns false if the batch ran out of time for it. */
    boolean dispatch() {
        boolean single = queue.options().singleActiveConsumer();
        if (subscribers.areAnySelective() && !single) {
            return dispatchBySelectors();
        }
        while (mayDeliver()) {
            Subscriber subscriber = single
                    ? subscribers.singleActive()
                    : subscribers.unselective().next();
            if (subscriber == null) {
                return true;
            }
            if (!serve(subscriber)) {
                return !ranOutOfTime(subscriber);
            }
        }
        return true;
    }

    /** Takes the next message that a selection matches, or without one the next of all. */
    @Nullable
    Taken poll(@Nullable Selection selection) {
        return poll(selection, entry -> true);
    }

    private @Nullable Taken poll(@Nullable Selection selection, Predicate<Entry> canGo) {
        for (Ledger ledger = nextLedger(selection); ledger != null; ledger = nextLedger(selection)) {
            long offset = selection == null ? ledger.nextToGo() : selection.firstOpen(ledger);
            Entry entry = ledger.read(offset);
            // Not at its deadline yet: that lets a TTL of 0 reach a consumer that is waiting.
            if (queue.deadline(entry) >= context.nowMillis()) {
                if (!canGo.test(entry)) {
                    break;
                }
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

    /** Consumers keep their usual order. When one finds nothing, all with its selector drop out. */
    private boolean dispatchBySelectors() {
        if (!mayDeliver()) {
            return true;
        }
        PriorityQueue<Subscriber> firsts = new PriorityQueue<>(Candidates.SERVING_ORDER);
        enter(subscribers.unselective(), firsts);
        for (Selection selection : subscribers.selections()) {
            if (hasMore(selection)) {
                enter(selection.candidates(), firsts);
            }
        }
        boolean finished = true;
        while (!firsts.isEmpty() && mayDeliver()) {
            Subscriber first = firsts.remove();
            // A delivery to another may have used up room that the two share.
            if (!first.hasRoom() || serve(first)) {
                enter(subscribers.candidatesLike(first), firsts);
            } else {
                finished &= !ranOutOfTime(first);
            }
        }
        return finished;
    }

    private static void enter(Candidates candidates, PriorityQueue<Subscriber> firsts) {
        Subscriber next = candidates.next();
        if (next != null) {
            firsts.add(next);
        }
    }

    /** After a consumer was not served. With sticky groups, its next message may instead be waiting for another's room. */
    private boolean ranOutOfTime(Subscriber subscriber) {
        return hasMore(subscriber.selection()) && !(queue.options().stickyGroups() && context.mayWork());
    }

    /** The message that is next for this consumer goes to the one that has its group, and waits until that one has room. */
    private boolean serveByGroup(Subscriber next) {
        Subscriber[] chosen = {next};
        Taken taken = poll(next.selection(), entry -> {
            chosen[0] = subscribers.holders().choose(next, entry.message());
            return chosen[0].hasRoom();
        });
        if (taken != null) {
            subscribers.deliver(chosen[0], taken);
        }
        return taken != null;
    }

    private boolean serve(Subscriber subscriber) {
        if (queue.options().stickyGroups() && !queue.options().singleActiveConsumer()) {
            return serveByGroup(subscriber);
        }
        Taken taken = poll(subscriber.selection());
        if (taken != null) {
            subscribers.deliver(subscriber, taken);
        }
        return taken != null;
    }

    private boolean mayDeliver() {
        return queue.returns().underWay() == 0 && hasMore(null);
    }

    private boolean hasMore(@Nullable Selection selection) {
        return !queue.isPaused() && (anyOpen(selection) || mayFeed());
    }

    private boolean anyOpen(@Nullable Selection selection) {
        if (selection == null) {
            return levels.anyWaits();
        }
        for (Ledger ledger : levels.all()) {
            if (selection.firstOpen(ledger) != OffsetSet.NONE) {
                return true;
            }
        }
        return false;
    }

    private boolean mayFeed() {
        Feed feed = queue.feed();
        return feed != null
                && feed.hasMore()
                && levels.sum(ledger -> ledger.length() + ledger.delayed()) < MAX_PARKED_FROM_FEED;
    }

    /** Takes from the queue's stream only when there is nothing else. */
    private @Nullable Ledger nextLedger(@Nullable Selection selection) {
        int share = queue.options().priorityShare();
        while (!queue.isPaused()) {
            Ledger ledger = selection == null ? levels.next(share) : levels.next(share, selection);
            if (ledger != null || !mayFeed() || !queue.mayGoOn()) {
                return ledger;
            }
            Feed.Item item = requireNonNull(queue.feed()).next();
            if (item != null) {
                takeIn(item, selection);
            }
        }
        return null;
    }

    /** A stream's own consumers get every message, in its order. */
    private static Entry asReplayed(Entry entry) {
        Envelope envelope = entry.message().envelope();
        return new Entry(
                entry.timeMillis(),
                new Message(
                        envelope.movedTo(envelope.address()), entry.message().body()));
    }

    private void takeIn(Feed.Item item, @Nullable Selection selection) {
        boolean isTap = queue.declaration().access() == DeclareQueue.Access.TAP;
        Entry entry = isTap ? asReplayed(item.entry()) : item.entry();
        // A tap has one consumer, so nobody else would want it.
        if (isTap && selection != null && !selection.matches(entry.message())) {
            return;
        }
        Spot spot = queue.accept(entry);
        if (spot != null) {
            context.witness()
                    .forwarded(Happening.FED, queue.host().name(), entry.message(), item.source(), List.of(spot), "");
        }
    }
}
