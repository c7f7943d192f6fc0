package io.millrace.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.message.Labels;
import io.millrace.store.activity.Event;
import io.millrace.store.activity.Happening;
import io.millrace.store.activity.Spot;
import io.millrace.store.activity.Trace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A trace as the API gives it.
 *
 * @param sinceMillis of the oldest event that the node keeps; 0 if it has none
 * @param problems why it may be incomplete
 */
public record TraceReport(List<Story> messages, long sinceMillis, List<String> problems) {
    /**
     * One message. A label that it lacks is empty.
     *
     * @param related it was not asked for, but a correlation id leads to it
     */
    public record Story(
            String virtualHost,
            String id,
            String correlationId,
            String key,
            List<String> headers,
            boolean related,
            List<Step> events) {}

    /**
     * Where one copy lies.
     *
     * @param partition -1 in a queue
     */
    public record Copy(String name, int partition, long offset) {
        static Copy of(Spot spot) {
            return new Copy(spot.place().name(), spot.place().partition(), spot.offset());
        }
    }

    /**
     * One event.
     *
     * @param at the copies that it concerns; for an arrival, all that it made
     * @param from where an arrival came from, if not from a client
     * @param tookMillis for a delivery, how long the message had waited; for what ends one, how long it was out; else -1
     */
    public record Step(
            long timeMillis,
            Happening event,
            String actor,
            List<Copy> at,
            List<Copy> from,
            long tookMillis,
            String detail) {}

    static TraceReport of(Trace trace) {
        return new TraceReport(
                trace.stories().stream().map(TraceReport::story).toList(), trace.sinceMillis(), trace.problems());
    }

    private static Story story(Trace.Story story) {
        Map<Spot, Event> last = new HashMap<>();
        List<Step> steps = new ArrayList<>();
        for (Event event : story.events()) {
            steps.add(step(
                    event,
                    event.spots().isEmpty() ? null : last.get(event.spots().get(0))));
            if (!event.kind().isAside()) {
                event.spots().forEach(spot -> last.put(spot, event));
            }
        }
        return new Story(
                story.events().get(0).virtualHost(),
                labels(story, Labels.Kind.ID).findFirst().orElse(""),
                labels(story, Labels.Kind.CORRELATION).findFirst().orElse(""),
                labels(story, Labels.Kind.KEY).findFirst().orElse(""),
                labels(story, Labels.Kind.HEADER).distinct().toList(),
                story.related(),
                steps);
    }

    private static Step step(Event event, @Nullable Event before) {
        String actor = event.actor();
        Happening kind = event.kind() == Happening.FETCHED ? Happening.DELIVERED : event.kind();
        long tookMillis = -1;
        if (before != null && (kind == Happening.DELIVERED || before.kind() == Happening.DELIVERED)) {
            tookMillis = event.timeMillis() - before.timeMillis();
            boolean isReceiversAnswer = before.kind() == Happening.DELIVERED
                    && (event.kind() == Happening.ACKNOWLEDGED || event.kind() == Happening.REJECTED);
            actor = actor.isEmpty() && isReceiversAnswer ? before.actor() : actor;
        }
        return new Step(
                event.timeMillis(),
                kind,
                actor,
                event.spots().stream().map(Copy::of).toList(),
                Stream.ofNullable(event.source()).map(Copy::of).toList(),
                tookMillis,
                event.detail());
    }

    private static Stream<String> labels(Trace.Story story, Labels.Kind kind) {
        return story.events().stream()
                .flatMap(event -> event.labels().list().stream())
                .filter(label -> label.kind() == kind)
                .map(label -> new String(label.value(), UTF_8));
    }
}
