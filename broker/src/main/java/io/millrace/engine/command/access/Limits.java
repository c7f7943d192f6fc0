package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/** The limits that are set. Nobody changes the map once it is wrapped. */
public record Limits(SortedMap<Limit, Long> values) {
    public static final Limits NONE = new Limits(Collections.emptySortedMap());

    /** {@link Long#MAX_VALUE} if it is not set. */
    public long of(Limit limit) {
        return values.getOrDefault(limit, Long.MAX_VALUE);
    }

    /** A negative value lifts the limit. */
    public Limits with(Limit limit, long value) {
        SortedMap<Limit, Long> next = new TreeMap<>(values);
        next.compute(limit, (same, old) -> value < 0 ? null : value);
        return new Limits(next);
    }

    void write(Encoder out) {
        out.list(values.entrySet(), (entry, to) -> to.choice(entry.getKey()).number(entry.getValue()));
    }

    static Limits read(Decoder in) {
        Limits limits = NONE;
        for (int left = in.count(); left > 0; left--) {
            limits = limits.with(in.choice(Limit.values()), in.number());
        }
        return limits;
    }
}
