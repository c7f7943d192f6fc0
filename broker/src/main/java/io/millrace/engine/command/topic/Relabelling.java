package io.millrace.engine.command.topic;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** A change to the texts that the engine keeps for a front end, and does not read. What it does not name stays. */
public record Relabelling(SortedMap<String, String> set, List<String> removed) {
    public static final Relabelling NONE = new Relabelling(Collections.emptySortedMap(), List.of());

    public SortedMap<String, String> applyTo(SortedMap<String, String> labels) {
        NavigableMap<String, String> next = new TreeMap<>(labels);
        removed.forEach(next::remove);
        next.putAll(set);
        return Collections.unmodifiableSortedMap(next);
    }

    void write(Encoder out) {
        out.textMap(set).texts(removed);
    }

    static Relabelling read(Decoder in) {
        return new Relabelling(in.textMap(), in.texts());
    }
}
