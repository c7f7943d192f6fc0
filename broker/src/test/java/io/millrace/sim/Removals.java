package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What compaction may have removed from one partition by now. Each replica has done any part of it. */
final class Removals {
    private final Map<String, Long> lastOffsets = new HashMap<>();
    private final Set<Seen> aborted = new HashSet<>();
    private long horizon;
    private long missed;

    /** Compaction may have looked at all below it. */
    long horizon() {
        return horizon;
    }

    /** How often a reader has found a record gone. */
    long missed() {
        return missed;
    }

    /** Moves the horizon past a record whose fate is decided, or with null past a marker. */
    void pass(Seen record, boolean isCommitted) {
        horizon++;
        if (record != null && isCommitted) {
            lastOffsets.put(record.key(), record.offset());
        } else if (record != null) {
            aborted.add(record);
        }
    }

    /** Returns those that were written and must have been read, given what one look at one replica has shown. */
    List<Seen> owed(List<Seen> written, List<Seen> seen) {
        Set<Seen> present = new HashSet<>(seen);
        Set<String> keysWithAValue = new HashSet<>();
        for (Seen record : written) {
            if (aborted.contains(record)) {
                continue;
            }
            if (present.contains(record)) {
                keysWithAValue.add(record.key());
            } else if (mayBeGone(record)) {
                check(
                        !keysWithAValue.contains(record.key()),
                        "a record has outlived one that replaced it",
                        record,
                        seen);
                missed++;
            }
        }
        return written.stream()
                .filter(record -> present.contains(record) || !mayBeGone(record))
                .toList();
    }

    private boolean mayBeGone(Seen record) {
        return record.offset() < horizon
                && (aborted.contains(record)
                        || record.value() == null
                        || lastOffsets.get(record.key()) > record.offset());
    }
}
