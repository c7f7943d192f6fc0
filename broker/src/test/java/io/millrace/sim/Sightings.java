package io.millrace.sim;

import io.millrace.engine.command.Request;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Counts the events that a simulation exists for, since one that never meets them proves nothing. */
final class Sightings {
    enum Event {
        DELAY,
        BACK_OFF,
        POISON_DROPPED,
        POISON_PAUSED,
        GROUP_HELD_UP,
        REPEAT,
        PRIORITY_SHARE,
        DROP_LOWEST,
        FED_RECORD,
        FEED_PASSED_ABORTED,
        REDRIVE,
        CAUGHT,
        HASHED,
        LAPSED_LOAN,
        SELECTED,
        /** From here on, only in a cluster. */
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

    /** Whether a short run meets these is luck, which any change to the code draws anew. */
    private static final Set<Event> RARE =
            EnumSet.of(Event.FEED_PASSED_ABORTED, Event.IGNORED_SUBMISSION, Event.REMOVAL);

    private static final int LONG_RUN_SEEDS = 1_000;

    private final Set<Request.Kind> refusedOnly = EnumSet.allOf(Request.Kind.class);
    private final Map<Event, Long> counts = new EnumMap<>(Event.class);

    void note(Event event) {
        note(event, 1);
    }

    void note(Event event, long times) {
        counts.merge(event, times, Long::sum);
    }

    void noteIf(boolean happened, Event event) {
        note(event, happened ? 1 : 0);
    }

    void noteNonsenseCarriedOut(Request.Kind kind) {
        refusedOnly.remove(kind);
    }

    List<Event> missing(boolean inCluster, long seeds) {
        return Stream.of(Event.values())
                .filter(event -> inCluster == (event.compareTo(Event.ELECTION) >= 0))
                .filter(event -> seeds >= LONG_RUN_SEEDS || !RARE.contains(event))
                .filter(event -> counts.getOrDefault(event, 0L) == 0)
                .toList();
    }

    @Override
    public String toString() {
        return counts + "; nonsense that was always refused: " + refusedOnly;
    }
}
