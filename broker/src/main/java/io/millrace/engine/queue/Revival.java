package io.millrace.engine.queue;

import io.millrace.engine.core.Context;
import io.millrace.engine.routing.Target;
import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.store.Entry;
import io.millrace.store.activity.Happening;
import io.millrace.store.activity.Spot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The way of a queue's dead letters back to where each came from. */
record Revival(Context context, Queue queue) {
    private static final String ROUNDS_NOTE = "x-redrive-count";

    /** How often it has been redriven. */
    static long rounds(Envelope envelope) {
        return envelope.notes().get(ROUNDS_NOTE) instanceof Value.Scalar count ? count.bits() : 0;
    }

    /** The first of these that has no room, even if it would make room by dropping messages. */
    static @Nullable Queue firstFull(List<Target> targets, Message message) {
        for (Target target : targets) {
            if (target.itself() instanceof Queue full
                    && full.evictions().exceedsLimits(1, message.body().size())) {
                return full;
            }
        }
        return null;
    }

    /** Where a dead letter came from, unless a destination is given. Only one that is kept can go to its own queue. */
    List<Target> targetsFor(Ledger ledger, Envelope envelope, @Nullable String destination) {
        String name = destination == null && !envelope.deaths().isEmpty()
                ? envelope.deaths().get(0).queue()
                : destination;
        return (name == null
                        ? queue.host().route(envelope).stream()
                        : Stream.ofNullable(queue.host().findTarget(name)))
                .filter(target -> target.id() != queue.id() || ledger.level() == DeadLetters.LEVEL)
                .toList();
    }

    void send(Taken taken, List<Target> targets, String actor) {
        taken.ledger().release(taken.offset());
        Envelope envelope = taken.entry().message().envelope();
        Envelope fresh = CatchAll.withoutCause(envelope.revived())
                .withoutNote(Death.ERROR_HEADER)
                .withNote(ROUNDS_NOTE, Value.of(rounds(envelope) + 1));
        Entry arrival = new Entry(
                context.nowMillis(), new Message(fresh, taken.entry().message().body()));
        // One that no queue has taken yet may have been sent again since.
        boolean mayBeRepeat = envelope.deaths().isEmpty() && CatchAll.hasCaught(envelope);
        List<Spot> spots = new ArrayList<>(targets.size());
        for (Target target : targets) {
            Spot spot = mayBeRepeat ? target.accept(arrival) : target.append(arrival);
            if (spot != null) {
                spots.add(spot);
            }
        }
        context.witness()
                .moved(
                        Happening.REDRIVEN,
                        actor,
                        arrival.message(),
                        taken.spot(),
                        spots,
                        spots.isEmpty() ? "it was dropped as a repeat" : "");
    }
}
