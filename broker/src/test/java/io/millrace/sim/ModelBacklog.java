package io.millrace.sim;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** All that a queue has not yet got rid of, as one sorted list. Who may go is worked out afresh each time. */
final class ModelBacklog {
    private final TreeSet<ModelCopy> copies = new TreeSet<>(
            Comparator.<ModelCopy>comparingInt(copy -> -copy.level).thenComparingLong(copy -> copy.arrival));
    private long nowMillis;

    void advanceTo(long millis) {
        nowMillis = millis;
    }

    void add(ModelCopy copy) {
        copies.add(copy);
    }

    void remove(ModelCopy copy) {
        copies.remove(copy);
    }

    void purge() {
        copies.removeIf(copy -> !copy.isLeased);
    }

    List<ModelCopy> unleased() {
        return copies.stream().filter(copy -> !copy.isLeased).toList();
    }

    /** Those that could go now. */
    List<ModelCopy> ready() {
        return select(false);
    }

    /** The same, with those that stand behind another of their group. They make up the queue's length. */
    List<ModelCopy> waiting() {
        return select(true);
    }

    private List<ModelCopy> select(boolean withThoseBehind) {
        List<ModelCopy> selected = new ArrayList<>();
        Set<String> groups = new HashSet<>();
        for (ModelCopy copy : copies) {
            boolean isBehind = copy.group != null && !groups.add(copy.group);
            if (!copy.isLeased && (isBehind ? withThoseBehind : copy.dueMillis <= nowMillis)) {
                selected.add(copy);
            }
        }
        return selected;
    }
}
