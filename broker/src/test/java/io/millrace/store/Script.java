package io.millrace.store;

import io.millrace.sim.Dice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Changes to logs, one for each journal index, that every replica makes alike. */
final class Script {
    sealed interface Change {}

    record Create(long logId) implements Change {}

    record Delete(long logId) implements Change {}

    record Append(List<Long> logIds, byte[] body) implements Change {}

    record Release(long logId, long offset) implements Change {}

    private final List<Change> changes = new ArrayList<>();

    /** Queues that mostly release their oldest message, but not always, and that come and go. */
    static Script random(Dice dice, int length) {
        Script script = new Script();
        Model model = new Model();
        for (long nextId = 1; script.length() < length; ) {
            List<Long> ids = List.copyOf(model.logs.keySet());
            Change change;
            if (ids.size() < 2 || dice.oneIn(60)) {
                change = new Create(nextId++);
            } else {
                long id = dice.among(ids);
                List<Long> offsets = List.copyOf(model.logs.get(id).keySet());
                if (dice.oneIn(120)) {
                    change = new Delete(id);
                } else if (offsets.isEmpty() || dice.flip()) {
                    change = new Append(
                            dice.oneIn(4) ? ids : List.of(id), dice.bytes(dice.pick(0, 30, 30, 900, 900, 3_000)));
                } else {
                    change = new Release(id, dice.oneIn(3) ? dice.among(offsets) : offsets.get(0));
                }
            }
            model.apply(change);
            script.add(change);
        }
        return script;
    }

    /** Logs that all get every message, and release none. */
    static Script backlog(Dice dice, int logs, int messages, int bodyBytes) {
        Script script = new Script();
        List<Long> ids = LongStream.rangeClosed(1, logs).boxed().toList();
        ids.forEach(id -> script.add(new Create(id)));
        for (int i = 0; i < messages; i++) {
            script.add(new Append(ids, dice.bytes(bodyBytes)));
        }
        return script;
    }

    int length() {
        return changes.size();
    }

    Change at(int index) {
        return changes.get(index - 1);
    }

    /** The bodies that are wanted after a journal index, by log and offset. */
    Map<Long, SortedMap<Long, byte[]>> wantedAt(int index) {
        Model model = new Model();
        changes.subList(0, index).forEach(model::apply);
        return model.logs;
    }

    private void add(Change change) {
        changes.add(change);
    }

    private static final class Model {
        private final Map<Long, SortedMap<Long, byte[]>> logs = new TreeMap<>();
        private final Map<Long, Long> ends = new HashMap<>();

        void apply(Change change) {
            if (change instanceof Create create) {
                logs.put(create.logId(), new TreeMap<>());
            } else if (change instanceof Delete delete) {
                logs.remove(delete.logId());
            } else if (change instanceof Append append) {
                append.logIds().forEach(id -> logs.get(id).put(ends.merge(id, 1L, Long::sum) - 1, append.body()));
            } else if (change instanceof Release release) {
                logs.get(release.logId()).remove(release.offset());
            }
        }
    }
}
