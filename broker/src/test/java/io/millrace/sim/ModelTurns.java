package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import java.util.Collections;
import java.util.List;
import java.util.TreeMap;

/** Which of the messages that could go must go first. */
final class ModelTurns {
    /** In the round that is under way, and in the next. */
    private static final int MAX_PASSES_BY_A_GROUP = 2;

    private final long share;
    private final Sightings sightings;

    /** Each level's deliveries since a lower one last had any. */
    private final TreeMap<Integer, Integer> streaks = new TreeMap<>();

    /** @param share 0 if lower levels get none */
    ModelTurns(long share, Sightings sightings) {
        this.share = share;
        this.sightings = sightings;
    }

    void judgeByLevel(ModelCopy served, List<ModelCopy> others) {
        for (ModelCopy other : others) {
            if (other.level == served.level) {
                check(other.arrival > served.arrival, "a message overtook another", served, other);
            } else if (other.level > served.level) {
                check(hasHadShare(other.level), "a message overtook one of higher priority", served, other);
                sightings.note(Sightings.Event.PRIORITY_SHARE);
            } else {
                check(!hasHadShare(served.level), "a lower priority did not get its share", served, other);
            }
        }
        streaks.tailMap(served.level, false).clear();
        streaks.merge(served.level, 1, Integer::sum);
    }

    void judgeByGroup(ModelCopy served, List<ModelCopy> others) {
        served.passedBy.clear();
        if (served.group != null) {
            for (ModelCopy other : others) {
                other.passedBy.add(served.group);
                check(
                        Collections.frequency(other.passedBy, served.group) <= MAX_PASSES_BY_A_GROUP,
                        "one group starves another",
                        served,
                        other);
            }
        }
    }

    private boolean hasHadShare(int level) {
        return share > 0 && streaks.getOrDefault(level, 0) >= share;
    }
}
