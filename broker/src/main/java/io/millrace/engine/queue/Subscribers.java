package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.SmallSets;
import io.millrace.message.selector.Selector;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses which consumer of a queue gets the next message. */
final class Subscribers {
    /** Each message that enters the queue may have to be shown to all of them. */
    private static final int MAX_SELECTIONS = 10_000;

    /** Telling this many that a message waits is a unit of the batch's work. */
    private static final int SELECTIONS_PER_WORK = 32;

    /** In the order of their arrival. */
    private Set<Subscriber> all = Collections.emptySet();

    /** Of those without a selector. */
    private final Candidates unselective = new Candidates();

    /** By their selectors' text, in the order of their creation. */
    private Map<String, Selection> selections = Collections.emptyMap();

    private final Holders holders = new Holders();

    Holders holders() {
        return holders;
    }

    int size() {
        return all.size();
    }

    /** Those that are passing come last, as they do after a restart. */
    List<Subscriber> list() {
        return all.stream().sorted(Comparator.comparing(Subscriber::isPassing)).toList();
    }

    Collection<Subscriber> all() {
        return all;
    }

    boolean areAllPassing() {
        return all.stream().allMatch(Subscriber::isPassing);
    }

    boolean hasExclusive() {
        return all.size() == 1 && all.iterator().next().isExclusive();
    }

    void add(Subscriber subscriber) {
        all = SmallSets.with(all, subscriber);
        holders.add(subscriber);
        countIn(subscriber.selection(), 1);
        candidatesLike(subscriber).add(subscriber);
    }

    void remove(Subscriber subscriber) {
        all = SmallSets.without(all, subscriber);
        holders.remove(subscriber);
        countIn(subscriber.selection(), -1);
        candidatesLike(subscriber).remove(subscriber);
    }

    void resume(Subscriber subscriber) {
        candidatesLike(subscriber).add(subscriber);
    }

    Candidates unselective() {
        return unselective;
    }

    Candidates candidatesLike(Subscriber subscriber) {
        Selection selection = subscriber.selection();
        return selection == null ? unselective : selection.candidates();
    }

    boolean areAnySelective() {
        return !selections.isEmpty();
    }

    Collection<Selection> selections() {
        return selections.values();
    }

    /** The selection for a consumer that is about to be added. */
    Selection select(Context context, Queue queue, Selector selector, boolean sole) {
        Selection found = selections.get(selector.text());
        if (found != null && sole) {
            throw Refusal.Reason.RESOURCE_LOCKED.because(
                    "another consumer of " + queue.describe() + " has that selector");
        }
        if (found == null && selections.size() >= MAX_SELECTIONS) {
            throw PRECONDITION_FAILED.because("the consumers of " + queue.describe() + " have " + MAX_SELECTIONS
                    + " different selectors, which is the limit");
        }
        return found != null ? found : adopt(new Selection(context, queue, selector));
    }

    Selection adopt(Selection selection) {
        selections = selections.isEmpty() ? new LinkedHashMap<>(2) : selections;
        selections.put(selection.text(), selection);
        return selection;
    }

    void onWaiting(Context context, int level, long offset) {
        if (areAnySelective()) {
            context.spendWork(selections.size() / SELECTIONS_PER_WORK);
            selections().forEach(selection -> selection.onWaiting(level, offset));
        }
    }

    void onQueueDeleted() {
        selections().forEach(Selection::delete);
        list().forEach(Subscriber::onQueueDeleted);
    }

    @Nullable
    Subscriber foremost() {
        return all.stream()
                .reduce((best, next) -> next.priority() > best.priority() ? next : best)
                .orElse(null);
    }

    /** The earliest of the highest priority, but only once the one that it displaced has settled all it holds. */
    @Nullable
    Subscriber singleActive() {
        Subscriber best = null;
        int holders = 0;
        for (Subscriber subscriber : all) {
            best = best == null || subscriber.priority() > best.priority() ? subscriber : best;
            holders += subscriber.holdsLeases() ? 1 : 0;
        }
        return best != null && best.hasRoom() && holders == (best.holdsLeases() ? 1 : 0) ? best : null;
    }

    void deliver(Subscriber subscriber, Taken message) {
        // Its turn changes, and with it its place in the set.
        boolean reorder = all.size() > 1 && candidatesLike(subscriber).remove(subscriber);
        subscriber.deliver(message);
        if (reorder) {
            candidatesLike(subscriber).add(subscriber);
        }
    }

    private void countIn(@Nullable Selection selection, int change) {
        if (selection != null && selection.countConsumers(change) == 0) {
            selections.remove(selection.text());
            selection.delete();
        }
    }
}
