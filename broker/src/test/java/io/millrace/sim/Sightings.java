package io.millrace.sim;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Counts the events that a cluster's simulation exists for, since one that never meets them proves nothing. */
final class Sightings {
    enum Event {
        ELECTION,
        HAND_OVER,
        LOST_PROPOSAL,
        CUT_TAIL,
        COMMIT_AHEAD_OF_LEADERS_LOG,
        RESUBMISSION,
        IGNORED_SUBMISSION,
        SNAPSHOT,
        CATCH_UP,
        RESUMED_CATCH_UP,
        NEW_VOTER,
        REPAIR,
        RETIREMENT,
        REMOVAL,
        COMPACTED_READ,
        LONE_START,
        DRILL
    }

    private final Map<Event, Long> counts = new EnumMap<>(Event.class);

    void note(Event event) {
        note(event, 1);
    }

    void note(Event event, long times) {
        counts.merge(event, times, Long::sum);
    }

    List<Event> missing() {
        return Stream.of(Event.values())
                .filter(event -> counts.getOrDefault(event, 0L) == 0)
                .toList();
    }

    @Override
    public String toString() {
        return counts.toString();
    }
}
