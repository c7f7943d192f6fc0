package io.millrace.store;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Which of the entries that a table's logs want have been found in segments so far. */
final class Coverage {
    /** @param found the last offset of each stretch by its first; they do not overlap */
    private record Progress(OffsetSet wanted, long horizon, NavigableMap<Long, Long> found) {}

    private final Map<Long, Progress> logs = new HashMap<>();
    private long missingEntries;

    void want(long logId, Log.State state) {
        OffsetSet offsets = state.wanted();
        if (!offsets.isEmpty()) {
            logs.put(logId, new Progress(offsets, state.horizon(), new TreeMap<>()));
            missingEntries += offsets.size();
        }
    }

    long missingEntries() {
        return missingEntries;
    }

    /** The parts of a stretch that have wanted entries, overlap nothing found, and end before their log does. */
    List<Stretch> gapsIn(Stretch stretch) {
        Progress log = logs.get(stretch.logId());
        if (log == null) {
            return List.of();
        }
        List<Stretch> gaps = new ArrayList<>();
        long last = Math.min(stretch.last(), log.wanted().end() - 1);
        long at = log.wanted().ceiling(stretch.first());
        while (at != OffsetSet.NONE && at <= last) {
            Map.Entry<Long, Long> before = log.found().floorEntry(at);
            long passed;
            if (before != null && before.getValue() >= at) {
                passed = before.getValue();
            } else {
                Long next = log.found().higherKey(at);
                passed = next == null ? last : Math.min(last, next - 1);
                gaps.add(new Stretch(stretch.logId(), at, passed));
            }
            at = log.wanted().ceiling(passed + 1);
        }
        return gaps;
    }

    /**
     * The parts of runs from elsewhere that may stand beside the peer's. Replicas compact at their own pace, so a record from
     * one could outlive its tombstone from another. Below the horizon, only the peer's own runs will do.
     */
    List<Run> mixable(List<Run> runs) {
        List<Run> parts = new ArrayList<>();
        for (Run run : runs) {
            Progress log = logs.get(run.logId());
            if (log != null && !run.isCompacted() && run.last() >= log.horizon()) {
                parts.add(run.narrowedTo(new Stretch(run.logId(), Math.max(run.first(), log.horizon()), run.last())));
            }
        }
        return parts;
    }

    OffsetSet wanted(Stretch gap) {
        return progress(gap).wanted();
    }

    void fill(Stretch gap) {
        progress(gap).found().put(gap.first(), gap.last());
        missingEntries -= wanted(gap).count(gap.first(), gap.last() + 1);
    }

    private Progress progress(Stretch gap) {
        return requireNonNull(logs.get(gap.logId()));
    }
}
