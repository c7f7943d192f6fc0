package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.queue.QueueChange;
import java.util.Collections;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a queue knows of itself and does not act on. See {@link QueueDefinition}. */
record Profile(long createdMillis, long changedMillis, long revision, SortedMap<String, String> labels) {
    static Profile at(long nowMillis) {
        return new Profile(nowMillis, nowMillis, 1, Collections.emptySortedMap());
    }

    Profile revised(long nowMillis) {
        return new Profile(createdMillis, nowMillis, revision + 1, labels);
    }

    Profile relabelled(QueueChange change) {
        SortedMap<String, String> next = new TreeMap<>(labels);
        next.keySet().removeAll(Set.copyOf(change.removedLabels()));
        next.putAll(change.labels());
        return new Profile(createdMillis, changedMillis, revision, Collections.unmodifiableSortedMap(next));
    }

    void write(Encoder out) {
        out.number(createdMillis).number(changedMillis).number(revision).textMap(labels);
    }

    static Profile read(Decoder in) {
        return new Profile(in.number(), in.number(), in.number(), Collections.unmodifiableSortedMap(in.textMap()));
    }
}
