package io.millrace.store.activity;

import io.millrace.message.Labels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that happened, to a run of messages.
 *
 * @param actor who did it; empty if the broker did, or whoever it was last delivered to
 * @param spots of the first message: all its copies for an arrival, else one or none
 * @param count of the messages, at consecutive offsets
 * @param source where the first was before this arrival
 */
public record Event(
        long timeMillis,
        Happening kind,
        String virtualHost,
        String actor,
        String detail,
        List<Spot> spots,
        long count,
        @Nullable Spot source,
        Labels labels) {

    /** One that concerns no message. Its virtual host may be empty. */
    public static Event note(long timeMillis, String virtualHost, String actor, String text) {
        return new Event(timeMillis, Happening.NOTED, virtualHost, actor, text, List.of(), 0, null, Labels.NONE);
    }

    /** Which of its messages has a copy there, or -1. */
    long positionOf(Spot spot) {
        return spots.stream().mapToLong(first -> distance(first, spot)).max().orElse(-1);
    }

    /** The part that concerns one of its messages. */
    Event only(long position) {
        Labels.Builder own = new Labels.Builder();
        labels.list().stream()
                .filter(label -> label.record() == position)
                .forEach(label -> own.add(0, label.kind(), label.value(), 0, label.value().length));
        return new Event(
                timeMillis,
                kind,
                virtualHost,
                actor,
                detail,
                spots.stream().map(first -> first.plus(position)).toList(),
                1,
                source == null ? null : source.plus(position),
                own.build());
    }

    /** The part that a reader may be told, if there is any. */
    @Nullable
    Event within(Clearance clearance) {
        List<Spot> covered =
                spots.stream().filter(spot -> clearance.covers(spot.place())).toList();
        Spot from = source != null && clearance.covers(source.place()) ? source : null;
        boolean isTold = (spots.isEmpty() && source == null)
                ? clearance.coversAllOf(virtualHost)
                : !covered.isEmpty() || from != null;
        return isTold ? new Event(timeMillis, kind, virtualHost, actor, detail, covered, count, from, labels) : null;
    }

    private long distance(Spot first, Spot spot) {
        long distance = spot.offset() - first.offset();
        return first.place().id() == spot.place().id() && distance >= 0 && distance < count ? distance : -1;
    }
}
