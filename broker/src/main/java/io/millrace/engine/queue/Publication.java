package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.engine.core.Context;
import io.millrace.engine.meter.Meter;
import io.millrace.engine.routing.Target;
import io.millrace.engine.stream.PlannedAppends;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.view.Count;
import io.millrace.message.Message;
import io.millrace.store.Entry;
import io.millrace.store.activity.Spot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A client's message and the queues that it is about to enter. */
public final class Publication {
    private final VirtualHost host;
    private final Meter exchange;
    private final Message message;
    private final List<Target> targets;

    Publication(VirtualHost host, Meter exchange, Message message, List<Target> targets) {
        this.host = host;
        this.exchange = exchange;
        this.message = message;
        this.targets = targets;
    }

    /** Refuses unless every queue has room for all that it would get from these together. */
    public static void requireRoomForAll(List<Publication> publications) {
        record Load(long count, long bytes) {
            Load plus(Load other) {
                return new Load(count + other.count, bytes + other.bytes);
            }
        }
        Map<Long, Load> loads = new HashMap<>();
        for (Publication publication : publications) {
            Load one = new Load(1, publication.message.body().size());
            Queue catchAll = publication.host.catchAll().queue();
            if (publication.targets.isEmpty() && catchAll != null) {
                // It needs no room there, but may take what a later one needs.
                loads.merge(catchAll.id(), one, Load::plus);
            }
            for (Target queue : publication.targets) {
                Load load = loads.merge(queue.id(), one, Load::plus);
                if (!queue.hasRoomFor(load.count, load.bytes) && !queue.isRepeat(publication.message)) {
                    throw PRECONDITION_FAILED.because(
                            "nothing was committed, because " + queue.describe() + " is full");
                }
            }
        }
    }

    /** Refuses if it would not get the offset that it expects in a stream, after those that are planned so far. */
    public void plan(PlannedAppends planned) {
        for (int i = 0; i < targets.size(); i++) {
            if (targets.get(i).itself() instanceof Stream stream) {
                planned.add(stream, message.envelope());
            }
        }
    }

    /** That of its exchange. */
    public Meter meter() {
        return exchange;
    }

    public boolean fitsEverywhere() {
        return targets.stream()
                .allMatch(queue -> queue.hasRoomFor(1, message.body().size()) || queue.isRepeat(message));
    }

    public int copies() {
        return targets.size();
    }

    /** Appends it to each queue that has room, and returns whether all had. */
    public boolean carryOut(String sender) {
        Context context = host.context();
        Entry entry = new Entry(context.nowMillis(), message);
        List<Spot> spots = new ArrayList<>(targets.size());
        List<String> headers = List.of();
        String remark = targets.isEmpty() ? CatchAll.Cause.NO_ROUTE.words() : "";
        boolean whole = true;
        int lost = 0;
        for (int i = 0; i < targets.size(); i++) {
            Target queue = targets.get(i);
            headers = union(headers, queue.tracedHeaders());
            boolean hasRoom = queue.hasRoomFor(1, message.body().size());
            Spot spot = hasRoom ? queue.accept(entry) : null;
            if (spot != null) {
                spots.add(spot);
            } else if (hasRoom || queue.isRepeat(message)) {
                remark = repeatIn(queue);
            } else {
                whole = false;
                remark = fullness(queue);
                lost += queue.onRefused(message) ? 0 : 1;
            }
        }
        Spot caught = lost < targets.size()
                ? null
                : host.catchAll()
                        .offer(context, message, targets.isEmpty() ? CatchAll.Cause.NO_ROUTE : CatchAll.Cause.FULL);
        context.witness()
                .published(host.name(), sender, message, caught == null ? spots : List.of(caught), remark, headers);
        exchange.add(Count.PUBLISHED);
        exchange.add(Count.ROUTED, spots.size());
        // Each copy may push another message out of a full queue.
        context.allowWork((caught != null ? 1 : targets.size()) * (1L + DeadLetters.cost(message)));
        return whole;
    }

    static String repeatIn(Target queue) {
        return "queue '" + queue.name() + "' dropped it as a repeat";
    }

    static String fullness(Target queue) {
        return "queue '" + queue.name() + "' was full";
    }

    private static List<String> union(List<String> some, List<String> others) {
        return some.containsAll(others)
                ? some
                : some.isEmpty()
                        ? others
                        : java.util.stream.Stream.concat(some.stream(), others.stream())
                                .distinct()
                                .toList();
    }
}
