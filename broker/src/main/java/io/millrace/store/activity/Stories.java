package io.millrace.store.activity;

import io.millrace.message.Labels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Events that are sorted into stories by the spots that they share. */
final class Stories {
    private static final class Story {
        private final SortedSet<Search.Found> events = new TreeSet<>(Search.Found.IN_ORDER);
        private final List<Spot> spots = new ArrayList<>();
        private boolean related;
    }

    private final Set<Story> all = new LinkedHashSet<>();
    private final Map<Spot, Story> bySpot = new HashMap<>();
    private final Set<Search.Found> withoutSpots = new TreeSet<>(Search.Found.IN_ORDER);
    private final List<Spot> unfollowed = new ArrayList<>();

    int spotCount() {
        return bySpot.size();
    }

    int count() {
        return all.size();
    }

    /** @param found of one message */
    void add(Search.Found found, boolean related) {
        Event event = found.event();
        List<Spot> spots = Stream.concat(event.spots().stream(), Stream.ofNullable(event.source()))
                .toList();
        if (spots.isEmpty() && !withoutSpots.add(found)) {
            return;
        }
        Story story = spots.stream()
                .map(bySpot::get)
                .filter(Objects::nonNull)
                .reduce(this::merge)
                .orElseGet(() -> begin(related));
        story.events.add(found);
        for (Spot spot : spots) {
            if (bySpot.putIfAbsent(spot, story) == null) {
                story.spots.add(spot);
                unfollowed.add(spot);
            }
        }
    }

    /** The spots that have turned up since this was last asked. */
    List<Spot> takeUnfollowed() {
        List<Spot> spots = List.copyOf(unfollowed);
        unfollowed.clear();
        return spots;
    }

    Stream<Labels.Label> labels() {
        return all.stream()
                .flatMap(story -> story.events.stream())
                .flatMap(found -> found.event().labels().list().stream());
    }

    List<Trace.Story> tell() {
        return all.stream()
                .sorted(Comparator.comparing(story -> story.events.first(), Search.Found.IN_ORDER))
                .map(story -> new Trace.Story(whatApplies(story), story.related))
                .filter(story -> !story.events().isEmpty())
                .toList();
    }

    private Story begin(boolean related) {
        Story story = new Story();
        story.related = related;
        all.add(story);
        return story;
    }

    private Story merge(Story kept, Story other) {
        if (!kept.equals(other) && all.remove(other)) {
            kept.events.addAll(other.events);
            kept.spots.addAll(other.spots);
            kept.related &= other.related;
            other.spots.forEach(spot -> bySpot.put(spot, kept));
        }
        return kept;
    }

    /** Some events name a whole range of offsets, but concern only some of the messages in it. */
    private static List<Event> whatApplies(Story story) {
        Map<Spot, Happening> last = new HashMap<>();
        List<Event> events = new ArrayList<>();
        for (Search.Found found : story.events) {
            Event event = found.event();
            Happening before =
                    event.spots().isEmpty() ? null : last.get(event.spots().get(0));
            boolean waited = before != null && (before.isArrival() || before == Happening.RETURNED);
            boolean applies = switch (event.kind()) {
                case PURGED -> waited;
                case ABORTED ->
                    event.detail().equals(story.events.first().event().detail());
                case DELETED ->
                    waited
                            || !event.actor().isEmpty()
                            || before == Happening.DELIVERED
                            || (before != null && isOfStream(event));
                default -> true;
            };
            if (applies) {
                events.add(event);
                if (event.source() != null && event.kind() != Happening.FED) {
                    last.put(event.source(), Happening.DROPPED);
                }
                if (!event.kind().isAside()) {
                    event.spots().forEach(spot -> last.put(spot, event.kind()));
                }
            }
        }
        return events;
    }

    private static boolean isOfStream(Event event) {
        return event.spots().get(0).place().partition() != Place.QUEUE;
    }
}
